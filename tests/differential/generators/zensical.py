from posixpath import relpath
from random import Random

import content
from content import chance, some
from formats import toml
from model import HOST, Generator, Plan
from tools import Tool

from generators.mkdocs import python_markdown_pages

SLUGIFY = {"object": "pymdownx.slugs.slugify", "kwds": {"case": "lower"}}


def plan(random: Random) -> Plan:
    root = random.choice(["docs", "docs", "text"])
    base = random.choice(["/", "/", "/kb/"])
    pages = python_markdown_pages(random, root)
    moved_to = relpath(content.leaves(random, pages, 1)[0].path, root)

    project: dict[str, object] = {"site_name": "Handbook", "site_url": f"https://{HOST}{base}"}
    project |= {"docs_dir": root, "site_dir": "out"}
    project |= some(random, {
        "use_directory_urls": [False],
        "plugins": [{"redirects": {"redirect_maps": {"old/place.md": moved_to}}}],
        "nav": [[relpath(pages[0].path, root), moved_to]],
    })  # fmt: skip
    if chance(random, 0.5):
        extensions = {"toc": some(random, {"slugify": [SLUGIFY], "permalink": [True]}, 0.6)}
        extensions |= {name: {} for name in ("attr_list", "admonition", "footnotes") if chance(random, 0.75)}
        extensions["pymdownx"] = {"tabbed": {"alternate_style": True}} | some(random, {"snippets": [{}]}, 0.6)
        project["markdown_extensions"] = extensions
    files = {"zensical.toml": toml({"project": project}), "parts/shared.md": "## Shared part\n\n## Setup\n"}
    return Plan(root, pages, files | content.assets(random, root), base)


GENERATOR = Generator("zensical", Tool("PyPI", "zensical", {"zensical": "0.1.6"}), ["build"], plan)
