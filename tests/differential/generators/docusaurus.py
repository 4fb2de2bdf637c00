from posixpath import dirname, relpath
from random import Random

import content
from content import chance, some
from formats import javascript
from model import HOST, Generator, Page, Plan
from tools import Tool

BLOCKS = [":::note\n\n## Inside a note\n\n:::", "Noted.[^n]\n\n[^n]: A note."]
FRONTMATTER: list[dict[str, object]] = [
    {"slug": "short"},
    {"slug": "/Moved/here"},
    {"slug": "folder/"},
    {"id": "own-name"},
    {"draft": True},
    {"unlisted": True},
    {"parse_number_prefixes": False},
    {"tags": ["Release Notes"]},
]
POSTS = ["blog/2024-03-09-first-frost.md", "blog/2023/12/01/Big News.md", "blog/2024-01-02-trip/index.md"]


def plan(random: Random) -> Plan:
    root = random.choice(["docs", "docs", "text"])
    base = random.choice(["/", "/", "/kb/"])
    pages = content.pages(random, root, ["index", "README"], [".md", ".md", ".mdx"], ["{#$}", "{/* #$ */}"])
    for page in pages:
        # The bundler reads `!` in a path as a loader, and stops.
        page.path = page.path.replace("!", "")
        partial = relpath(f"{root}/_shared.mdx", dirname(page.path))
        page.blocks += random.sample([*BLOCKS, f"import Shared from './{partial}';\n\n<Shared />"], 1)
    for page, frontmatter in zip(content.leaves(random, pages, 6), random.sample(FRONTMATTER, 6)):
        page.frontmatter |= frontmatter

    docs = {"path": root} | some(random, {"routeBasePath": ["/", "learn/v1"], "numberPrefixParser": [False]})
    has_blog = chance(random, 0.5)
    for number, path in enumerate(["src/pages/About.md", *(POSTS if has_blog else [])], 100):
        # Without the cut, the list of posts would repeat their links at another URL.
        headings = ["{/* truncate */}", *content.headings(random, ["{#$}"])]
        pages.append(Page(path, f"Pg{number}", headings, {"title": f"Title {number}", "description": "Text."}))
    markdown = {"hooks": {"onBrokenMarkdownLinks": "ignore", "onBrokenMarkdownImages": "ignore"}}
    settings: dict[str, object] = {
        "title": "Handbook",
        "url": f"https://{HOST}",
        "baseUrl": base,
        "onBrokenLinks": "ignore",
        "onBrokenAnchors": "ignore",
        "future": {"faster": {"rspackBundler": True, "swcJsLoader": True}},
        "markdown": markdown | some(random, {"anchors": [{"maintainCase": True}]}, 0.2),
        "presets": [["classic", {"docs": docs, "blog": {} if has_blog else False}]],
    }
    settings |= some(random, {"trailingSlash": [True, False]}, 0.5)
    files = {
        "docusaurus.config.js": f"module.exports = {javascript(settings)};\n",
        "package.json": '{"dependencies": {"@docusaurus/core": "3.10.2"}}\n',
        f"{root}/_shared.mdx": "## Shared part\n\n## Usage\n",
    }
    files |= content.assets(random, root, "static")
    return Plan(root, pages, files, base, builds_without_image=False)


PACKAGES = {f"@docusaurus/{name}": "3.10.2" for name in ("core", "preset-classic", "faster")}
TOOL = Tool("npm", "docusaurus", PACKAGES | {"react": "19.2.0", "react-dom": "19.2.0"})
GENERATOR = Generator("docusaurus", TOOL, ["build", "--no-minify", "--out-dir", "out"], plan)
