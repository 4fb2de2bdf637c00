from posixpath import relpath
from random import Random

import content
from content import chance, some
from formats import Raw, yaml
from model import HOST, Generator, Page, Plan
from tools import Tool

SLUGIFY = Raw("!!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}")
SLUGIFY_CASED = Raw("!!python/object/apply:pymdownx.slugs.slugify {}")
SLUGIFY_UNICODE = Raw("!!python/name:markdown.extensions.toc.slugify_unicode")
BLOCKS = [
    "!!! note\n\n    ## Inside a note",
    "Noted.[^n]\n\n[^n]: A note.",
    '=== "First Tab"\n\n    Text.',
    "Text.\n{ #block }",
    "[](){#spot}",
    '--8<-- "parts/shared.md"',
]


def python_markdown_pages(random: Random, root: str) -> list[Page]:
    pages = content.pages(random, root, ["index", "index", "README"], [".md"], ["{#$}", "{: #$ }", '{ id="$" }'])
    for page in pages:
        page.blocks += random.sample(BLOCKS, 2)
    return pages


def plan(random: Random) -> Plan:
    root = random.choice(["docs", "docs", "text"])
    base = random.choice(["/", "/", "/kb/"])
    pages = python_markdown_pages(random, root)
    hidden, draft, moved_to = (relpath(page.path, root) for page in content.leaves(random, pages, 3))

    toc = some(random, {"slugify": [SLUGIFY, SLUGIFY, SLUGIFY_CASED, SLUGIFY_UNICODE]}, 0.5)
    toc |= some(random, {"separator": ["_"], "permalink": [True], "toc_depth": [2]}, 0.15)
    tabs = {"alternate_style": True} | some(random, {"slugify": [SLUGIFY], "combine_header_slug": [True]}, 0.5)
    common: list[object] = ["attr_list", "admonition", "footnotes", "pymdownx.snippets", {"pymdownx.tabbed": tabs}]
    rare = ["smarty", "pymdownx.smartsymbols", "pymdownx.emoji", "pymdownx.tilde", "md_in_html"]
    extensions = [extension for extension in common if chance(random, 0.75)]
    extensions += [extension for extension in rare if chance(random, 0.2)]

    settings: dict[str, object] = {"site_name": "Handbook", "site_url": f"https://{HOST}{base}", "docs_dir": root}
    settings["markdown_extensions"] = [{"toc": toc}, *extensions]
    settings |= some(random, {
        "use_directory_urls": [False],
        "exclude_docs": [f"/{hidden}\n"],
        "draft_docs": [f"/{draft}\n"],
        "validation": [{"links": {"absolute_links": "relative_to_docs"}}],
        "plugins": [[{"redirects": {"redirect_maps": {"old/place.md": moved_to}}}]],
        "nav": [[relpath(pages[0].path, root), {"Section": [{"Page": moved_to}]}]],
    })  # fmt: skip
    files = {"mkdocs.yml": yaml(settings), "parts/shared.md": "## Shared part\n\n## Setup\n"}
    return Plan(root, pages, files | content.assets(random, root), base)


PACKAGES = {"mkdocs": "1.6.1", "markdown": "3.11.4", "pymdown-extensions": "14.0.1", "mkdocs-redirects": "1.2.2"}
GENERATOR = Generator("mkdocs", Tool("PyPI", "mkdocs", PACKAGES), ["build", "--site-dir", "out"], plan)
