"""Lets kbcheck reword headings, and move, split, merge and remove pages, builds again, and finds the links that this broke."""

import re
import shlex
import subprocess
from dataclasses import replace
from itertools import count
from pathlib import Path
from posixpath import basename, dirname, join, normpath, relpath, splitext
from random import Random
from urllib.parse import unquote

from browse import State, Visit, visit_all
from built import Built, build
from content import heading_text, is_leaf
from judge import Tally, has_lost_a_part, places, write_afresh
from model import BEGINS, Generator, Site

# Each command that moves or removes a page takes one of its own.
FEWEST_LEAVES = 7
HEADING = re.compile(
    r"^(?:(?:> |(?P<indent> {4}))?#{1,6} (?!Only code).*(?:\n\{: .*\})?|On .*\n---)$(?=\n\n|\n:::)", re.MULTILINE
)


def with_points(site: Site) -> Site:
    numbers = count()

    def with_point(heading: re.Match[str]) -> str:
        return f"{heading[0]}\n\n{heading['indent'] or ''}Pt{next(numbers)}"

    files = {
        path: HEADING.sub(with_point, text) if BEGINS.search(text) else text
        for path, text in site.files.items()
    }
    return replace(site, files=files)


def published_pages(site: Site, built: Built) -> dict[str, list[str]]:
    """The ids of each ordinary page, by its path. Posts and collections have naming rules of their own."""
    ids = {html.marker: [name for name in html.own_ids if name in html.points] for html in built.pages.values()}
    pages = {}
    for path, text in site.files.items():
        begins = BEGINS.search(text)
        inside = relpath(path, site.content)
        if begins and begins[1] in ids and not inside.startswith(("..", "_")) and "/_" not in dirname(inside):
            pages[normpath(path)] = ids[begins[1]]
    return pages


def choose_commands(random: Random, site: Site, built: Built) -> list[list[str]]:
    pages = published_pages(site, built)
    commands = []
    *reworded, split = random.sample([path for path in sorted(pages) if pages[path]], 5)
    for path in reworded:
        anchor = random.choice(pages[path][:6])
        commands.append(["rename-heading", "--", f"{path}#{anchor}", random.choice(["Step", heading_text(random)])])

    root = normpath(site.content)
    folders = sorted({dirname(path) for path in pages if normpath(dirname(path)) != root})
    leaves = [path for path in sorted(pages) if is_leaf(path) and path != split]
    renamed, deeper, across, merged, removed, heir = random.sample(leaves, 6)
    commands.append(["mv", f"{split}#{random.choice(pages[split])}", join(root, "parts/part" + splitext(split)[1])])
    commands.append(["merge", merged, heir])
    commands.append(["rm", removed, "--to", heir])
    ending = ".ja.md" if renamed.endswith(".ja.md") else splitext(renamed)[1]
    new_name = random.choice(["renamed", "New Name", "新名", "07-next", "v3.1"]) + ending
    commands.append(["mv", renamed, join(dirname(renamed), new_name)])
    commands.append(["mv", deeper, join(root, "archive/2024", basename(deeper))])
    # Hugo builds no page inside a leaf bundle.
    others = [folder for folder in [root, *folders] if folder != normpath(dirname(across)) and "bundle" not in folder]
    commands.append(["mv", across, random.choice(others)])

    image = random.choice([path for path in site.files if path.endswith(".svg")])
    commands.append(["mv", image, join(dirname(image), "art/New Image.svg")])
    if folders:
        commands.append(["mv", random.choice(folders), join(root, random.choice(["topics", "More Topics", "主题"]))])
    return commands


def read_files(folder: Path) -> dict[str, str]:
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file() and folder / ".git" not in path.parents]
    return {str(path.relative_to(folder)): path.read_text(encoding="utf-8") for path in paths}


def apply(kbcheck: Path, command: list[str], folder: Path, tally: Tally) -> str:
    """Runs one command, and gives its transcript."""
    files = read_files(folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["add", "--all"], ["commit", "--quiet", "--allow-empty", "--message", "State"]):
        subprocess.run(git + arguments, cwd=folder, check=True)
    done = subprocess.run([kbcheck, *command], cwd=folder, capture_output=True, encoding="utf-8", check=False)
    transcript = f"kbcheck {shlex.join(command)}\n{done.stdout}{done.stderr}"
    if done.returncode == 0:
        tally.counts["changes made"] += 1
    elif done.returncode in (1, 2) and read_files(folder) == files:
        tally.counts["changes refused"] += 1
        tally.refusals.append(f"{folder.name}: {transcript.strip()}")
    else:
        tally.failures.append(f"{folder.name}: exit code {done.returncode} from {transcript.strip()}")
    return transcript


def warns_of(transcript: str, line: str) -> bool:
    """Whether kbcheck listed the destination in a line as not rewritten, or its anchor as one that a heading may get."""
    listed = re.findall(r"^warning: .*?: `(.*)` is not rewritten", transcript, re.MULTILINE)
    unsure = re.findall(r"`(#.*?)`", "".join(re.findall(r"^note: .*", transcript, re.MULTILINE)))
    return any(unquote(written) in unquote(line) for written in listed + unsure)


def is_same_place(old: Visit, new: Visit, heirs: dict[str, tuple[str, str]]) -> bool:
    """`heirs` has the command that ended a page, and the page that took its links, by their markers."""
    verb, heir = heirs.get(old.marker or "", ("", old.marker))
    if verb == "rm" or old.place is None:
        return new.marker == heir
    if not old.place.startswith("Pt"):
        # An id of the page's own text may have gone to the new page, which has no marker.
        # If the receiving page had that id, it has got a number.
        is_numbered = verb == "merge" and re.fullmatch(rf"{re.escape(old.place)}-\d+", new.place or "") is not None
        return new.marker in (heir, None) and (new.place in (old.place, None) or is_numbered)
    # A section's heading may have become a page's title.
    return old.place == (new.place or new.first_point)


def judge_moves(kbcheck: Path, generator: Generator, site: Site, folder: Path, tally: Tally) -> None:
    site = with_points(site)
    built = build(generator, site)
    if sum(is_leaf(path) for path in published_pages(site, built)) < FEWEST_LEAVES:
        tally.counts["sites too small"] += 1
        return
    write_afresh(site, folder)
    commands = choose_commands(Random(folder.name), site, built)
    transcripts = [apply(kbcheck, command, folder, tally) for command in commands]
    folder.with_suffix(".log").write_text("\n".join(transcripts), encoding="utf-8")

    moved = replace(site, files=read_files(folder))
    if moved.files == {normpath(path): text for path, text in site.files.items()}:
        tally.failures.append(f"{folder.name}: kbcheck changed nothing")
    after = visit_all(build(generator, moved), site.base)
    old_places, new_places = places(site), places(moved)
    markers = {normpath(path): begins[1] for path, text in site.files.items() if (begins := BEGINS.search(text))}
    heirs = {
        markers[command[1]]: (command[0], markers[command[-1]])
        for command, transcript in zip(commands, transcripts, strict=True)
        if "\nRemoved " in transcript
    }
    removed = [path for path, marker in markers.items() if heirs.get(marker, ("",))[0] == "rm"]
    for label, old in visit_all(built, site.base).items():
        if old.state is not State.LIVE or normpath(old_places[label].partition(":")[0]) in removed:
            continue
        if has_lost_a_part(old.href or "", old_places[label]):
            continue
        tally.counts["live before"] += 1
        new = after.get(label)
        if new is None:
            fault = "it is no longer published"
        elif new.state.dead:
            fault = f"built as {new.href}: {new.state.value}"
        elif new.state is State.LIVE and not is_same_place(old, new, heirs):
            fault = f"built as {new.href}: it reaches another page or heading"
        else:
            continue
        is_dropped = re.search(rf"is dropped, .*\b{label}\b", "".join(transcripts))
        doubted = re.findall(r"^note: the link `(.*)` in .* has its likeliest spelling", "".join(transcripts), re.MULTILINE)
        is_doubted = any(unquote(written) in unquote(old_places[label]) for written in doubted)
        if is_dropped or is_doubted or new and any(warns_of(transcript, new_places[label]) for transcript in transcripts):
            tally.counts["broken, and warned of"] += 1
            continue
        tally.counts["broken"] += 1
        tally.failures.append(f"{folder.name}/{new_places.get(label)}\n    {fault}; was {old_places[label]}")
