"""Compares kbcheck's blocking findings with what the built site does."""

import json
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from browse import State, Visit
from model import LABEL, Site
from tools import ToolError


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    # Dead links that did not block, by the way they were written.
    misses: dict[str, list[str]] = field(default_factory=dict)


def write_afresh(site: Site, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    site.write(folder)
    # A repository of its own, so that nothing above the folder counts.
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)


def places(site: Site) -> dict[str, str]:
    """The last line that holds each label, which is the line of its destination."""
    found = {}
    for path, text in site.files.items():
        for number, line in enumerate(text.split("\n"), 1):
            for label in LABEL.findall(line):
                found[label] = f"{path}:{number}: {line.strip()}"
    return found


def judge(kbcheck: Path, site: Site, visits: dict[str, Visit], folder: Path, tally: Tally) -> None:
    write_afresh(site, folder)
    done = subprocess.run([kbcheck, "check", "--format", "json"], cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in (0, 1):
        raise ToolError(f"kbcheck failed in {folder}:\n{done.stderr}")

    blocks: dict[str, str] = {}
    warnings: dict[str, str] = {}
    for finding in json.loads(done.stdout)["findings"]:
        line = site.files[finding["path"]].split("\n")[finding["line"] - 1]
        labelled = LABEL.search(line)
        blocking = finding["severity"] in ("CRITICAL", "HIGH")
        if labelled:
            (blocks if blocking else warnings)[labelled[0]] = finding["message"]
        elif blocking:
            tally.counts["false blocks"] += 1
            tally.failures.append(
                f"{folder.name}/{finding['path']}:{finding['line']}: {line}\n    {finding['message']}"
            )

    for label, place in places(site).items():
        visit = visits.get(label, Visit(State.UNDECIDED, None))
        if visit.state is State.LIVE and has_lost_a_part(visit.href or "", place):
            visit = Visit(State.UNDECIDED, visit.href)
        story = f"{folder.name}/{place}\n    built as {visit.href}: {visit.state.value}"
        if visit.state is State.LIVE:
            tally.counts["live"] += 1
            if label in blocks:
                tally.counts["false blocks"] += 1
                tally.failures.append(f"{story}; kbcheck: {blocks[label]}")
        elif visit.state.dead:
            count_dead(tally, site.forms[label], label in blocks)
            if label not in blocks:
                kind = f"{visit.state.value}: {site.forms[label]}"
                tally.misses.setdefault(kind, []).append(f"{story}; kbcheck: {warnings.get(label, 'nothing')}")
        else:
            tally.counts["undecided"] += 1


def count_dead(tally: Tally, form: str, caught: bool) -> None:
    tally.counts["dead"] += 1
    tally.counts["caught"] += caught
    if "misspelt" in form:
        tally.counts["misspelt"] += 1
        tally.counts["misspelt caught"] += caught


def has_lost_a_part(href: str, place: str) -> bool:
    """Hugo leaves only the fragment of a link to a page that it does not render, and mdBook drops one after a query."""
    if not re.search(r"[\w/]#", place):
        return False
    return href.startswith("#") or "#" not in href
