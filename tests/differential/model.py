"""What a generator's file gives to the test, and the site that is written from it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from tools import Tool

# Every link has its own label as its text, which finds it again in the source and in the HTML.
LABEL = re.compile(r"Lk\d+")
# A page's own text stands between two markers, which tell it from the theme.
BEGINS = re.compile(r"(Pg\d+)begins")
ENDS = re.compile(r"Pg\d+ends")
# Where moves are judged, one of these follows each heading, and tells it from any other.
POINT = re.compile(r"Pt\d+")
HOST = "handbook.example.org"


@dataclass
class Page:
    path: str
    marker: str
    headings: list[str]
    frontmatter: dict[str, object] = field(default_factory=dict)
    blocks: list[str] = field(default_factory=list)


@dataclass
class Plan:
    """A site before it has links. Paths start at the site's folder."""

    content: str
    pages: list[Page]
    files: dict[str, str]
    base: str = "/"
    # Destinations in the generator's own syntax, with $rooted, $relative, $name, $stem, $url and $fragment.
    own_forms: list[str] = field(default_factory=list)
    # The same, where a target that is not published stops the build.
    strict_forms: list[str] = field(default_factory=list)
    # Gives the frontmatter that draws a link with this label and destination.
    frontmatter_link: Callable[[str, str], dict[str, object]] | None = None
    # A missing image stops some builds, so only images that exist are shown there.
    builds_without_image: bool = True


@dataclass(frozen=True)
class Generator:
    name: str
    tool: Tool
    # Arguments that build the site into the folder `out`.
    arguments: list[str]
    plan: Callable[[Random], Plan]


@dataclass
class Site:
    files: dict[str, str]
    base: str
    content: str = "."
    # How each label's link was written, for the report.
    forms: dict[str, str] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        for path, text in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
