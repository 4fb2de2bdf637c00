#!/usr/bin/env python3
"""Checks the formatter against other people's renderers, since our own parser cannot see what they lose.

Usage: renderers.py KBCHECK KB...

Each KB is copied and formatted. Every changed page is rendered before and after, and must give the
same elements, link targets and code. It needs cmark-gfm and hugo on PATH, and markdown-it on NODE_PATH.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path

FRONTMATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
MARKDOWN_IT = """
const md = require('markdown-it')({linkify: true, html: true});
const pages = JSON.parse(require('fs').readFileSync(0, 'utf8'));
process.stdout.write(JSON.stringify(pages.map((page) => md.render(page))));
"""


class Skeleton(HTMLParser):
    """All of a rendered page that is not prose."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.code_depth = 0
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        targets = [value or "" for name, value in attrs if name in ("href", "src")]
        self.parts.append(" ".join([tag, *targets]))
        self.code_depth += tag == "code"

    def handle_endtag(self, tag: str) -> None:
        self.parts.append(f"/{tag}")
        self.code_depth -= tag == "code"

    def handle_data(self, data: str) -> None:
        if self.code_depth > 0:
            self.parts.append(data)


def output(command: list[str], text: str = "", cwd: Path | None = None) -> str:
    return subprocess.run(command, input=text, cwd=cwd, capture_output=True, text=True, check=True).stdout


def cmark_gfm(pages: list[str]) -> list[str]:
    extensions = ["-e", "autolink", "-e", "table", "-e", "strikethrough", "-e", "footnotes"]
    return [output(["cmark-gfm", "--unsafe", *extensions], page) for page in pages]


def markdown_it(pages: list[str]) -> list[str]:
    rendered: list[str] = json.loads(output(["node", "-e", MARKDOWN_IT], json.dumps(pages)))
    return rendered


def hugo(pages: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        site = Path(name)
        (site / "layouts/_default").mkdir(parents=True)
        (site / "content").mkdir()
        (site / "layouts/_default/single.html").write_text("{{ .Content }}")
        (site / "hugo.toml").write_text("[markup.highlight]\ncodeFences = false\n")
        for number, page in enumerate(pages):
            without_shortcodes = re.sub(r"\{\{(?=[<%])", "{ {", page)
            (site / f"content/p{number}.md").write_text(f"---\ntitle: Page\n---\n{without_shortcodes}")
        output(["hugo", "--quiet"], cwd=site)
        return [(site / f"public/p{number}/index.html").read_text() for number in range(len(pages))]


def bodies(folder: Path) -> dict[Path, str]:
    files = (file for file in folder.rglob("*.md") if file.is_file())
    return {file.relative_to(folder): FRONTMATTER.sub("", file.read_text(errors="replace")) for file in files}


def differences(kbcheck: str, kb: Path) -> int:
    with tempfile.TemporaryDirectory() as name:
        copy = shutil.copytree(kb, Path(name) / "kb", symlinks=True)
        before = bodies(copy)
        output([kbcheck, "fmt"], cwd=copy)
        after = bodies(copy)
    changed = [page for page in before if before[page] != after[page]]
    renderers: list[Callable[[list[str]], list[str]]] = [cmark_gfm, markdown_it, hugo]
    count = 0
    for render in renderers:
        olds, news = (render([texts[page] for page in changed]) for texts in (before, after))
        for page, old, new in zip(changed, olds, news, strict=True):
            pairs = zip(Skeleton(old).parts + [""], Skeleton(new).parts + [""], strict=False)
            if first := next((pair for pair in pairs if pair[0] != pair[1]), None):
                print(f"{kb / page}: {render.__name__} gave {first[0][:120]!r}, and now gives {first[1][:120]!r}")
                count += 1
    print(f"{kb}: {len(changed)} pages changed, {count} renderings differ")
    return count


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    program = str(Path(sys.argv[1]).resolve())
    sys.exit(sum(differences(program, Path(kb)) for kb in sys.argv[2:]) > 0)
