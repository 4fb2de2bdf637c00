"""Builds a site with its real generator, and reads the HTML. Results are cached by the site's content."""

import hashlib
import json
import shutil
import tempfile
from dataclasses import asdict, dataclass, field
from html.parser import HTMLParser
from pathlib import Path

import tools
from model import BEGINS, ENDS, LABEL, POINT, Generator, Site


@dataclass
class Html:
    marker: str | None = None
    canonical: str | None = None
    redirect: str | None = None
    ids: list[str] = field(default_factory=list)
    # The ids that the page's Markdown made, without the theme's.
    own_ids: list[str] = field(default_factory=list)
    # The marker that follows each heading, by its id. Under "" is the page's first.
    points: dict[str, str] = field(default_factory=dict)
    # Each label's destination, or None where the label is shown as plain text.
    links: dict[str, str | None] = field(default_factory=dict)


@dataclass
class Built:
    files: list[str]
    pages: dict[str, Html]


class Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.html = Html()
        self.in_own_text = False
        self.in_script = False
        self.heading_ids: list[str] = []
        self.href: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        ids = [values[name] for name in (["id", "name"] if tag == "a" else ["id"]) if values.get(name)]
        self.html.ids += ids
        if tag in ("h1", "h2", "h3", "h4", "h5", "h6"):
            self.heading_ids = ids
        if self.in_own_text or tag == "h1":
            self.html.own_ids += ids
        if tag == "a":
            self.href = values.get("href")
        elif tag == "img" and LABEL.fullmatch(values.get("alt", "")):
            self.html.links[values["alt"]] = values.get("src")
        elif tag == "link" and values.get("rel") == "canonical":
            self.html.canonical = values.get("href")
        elif tag == "meta" and values.get("http-equiv", "").lower() == "refresh":
            self.html.redirect = values["content"].partition("=")[2]
        self.in_script = tag == "script"

    def handle_endtag(self, tag: str) -> None:
        self.in_script = False
        if tag == "a":
            self.href = None

    def handle_data(self, data: str) -> None:
        if self.in_script:
            return
        if begins := BEGINS.search(data):
            self.html.marker = self.html.marker or begins[1]
            self.in_own_text = True
        if point := POINT.search(data):
            for name in ["", *self.heading_ids]:
                self.html.points.setdefault(name, point[0])
            self.heading_ids = []
        if ENDS.search(data):
            self.in_own_text = False
        for label in LABEL.findall(data):
            self.html.links.setdefault(label, self.href)


def read(output: Path) -> Built:
    built = Built(sorted(str(path.relative_to(output)) for path in output.rglob("*") if path.is_file()), {})
    for path in built.files:
        if path.endswith(".html"):
            reader = Reader()
            reader.feed((output / path).read_text(encoding="utf-8"))
            # mdBook's print page repeats every chapter, so it counts only as a target.
            built.pages[path] = Html(ids=reader.html.ids) if path == "print.html" else reader.html
    return built


def build(generator: Generator, site: Site) -> Built:
    installed = tools.install(generator.tool)
    inputs = json.dumps([installed.version, generator.arguments, site.files], sort_keys=True)
    cached = tools.CACHE / "built" / f"{hashlib.sha256(inputs.encode()).hexdigest()}.json"
    if not cached.exists():
        # The folder of a failed build stays, for the error to point at.
        folder = Path(tempfile.mkdtemp(prefix="site", dir=installed.folder))
        site.write(folder)
        tools.run([str(installed.program), *generator.arguments], folder)
        cached.parent.mkdir(exist_ok=True)
        (folder / "built.json").write_text(json.dumps(asdict(read(folder / "out"))))
        (folder / "built.json").replace(cached)
        shutil.rmtree(folder)
    stored = json.loads(cached.read_text())
    return Built(stored["files"], {path: Html(**html) for path, html in stored["pages"].items()})
