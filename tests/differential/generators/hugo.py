from posixpath import dirname, join
from random import Random

import content
from content import chance, some
from formats import toml, yaml
from model import HOST, Generator, Page, Plan
from tools import Tool

LAYOUT = "<!doctype html><title>{{ .Title }}</title>{{ .Content }}\n"
PATTERNS = ["/:year/:month/:slug/", "/:section/:title/", "/p/:contentbasename/", "/:sections/:slugorcontentbasename"]
FRONTMATTER: list[dict[str, object]] = [
    {"slug": "short"},
    {"slug": "My Slug.v2"},
    {"url": "/Moved/here/"},
    {"url": "plain.html"},
    {"aliases": ["/old/place/", "former", "/Old.html"]},
    {"draft": True},
    {"publishDate": "2999-01-01"},
    {"expiryDate": "2001-01-01"},
    {"build": {"render": "never"}},
    {"tags": ["Release Notes", "安装"]},
]


def plan(random: Random) -> Plan:
    root = random.choice(["content"] * 3 + ["text"])
    base = random.choice(["/", "/", "/kb/"])
    pages = content.pages(random, root, ["_index"], [".md"], ["{#$}", '{id="$"}', "{.wide #$}"])
    pages.append(Page(f"{root}/bundle/index.md", "Pg90", content.headings(random, [])))
    for page in pages:
        page.frontmatter = {"title": f"Title {page.marker}", "date": "2024-03-09"}
        page.blocks += random.sample(["Some Term\n: Its meaning.", "Noted.[^n]\n\n[^n]: A note.", "Text.\n{#block}"], 1)
    for page, frontmatter in zip(content.leaves(random, pages, 5), random.sample(FRONTMATTER, 5)):
        page.frontmatter |= frontmatter

    parser = some(random, {
        "autoHeadingIDType": ["github", "github-ascii", "blackfriday"],
        "autoDefinitionTermID": [True],
        "attribute": [{"block": True}],
    })  # fmt: skip
    goldmark = {"renderer": {"unsafe": True}, "parser": parser} | some(random, {
        "extensions": [{"typographer": {"disable": True}}],
        "renderHooks": [{"link": {"useEmbedded": "always"}, "image": {"useEmbedded": "always"}}],
    }, 0.2)  # fmt: skip
    settings: dict[str, object] = {
        "baseURL": f"https://{HOST}{base}",
        "refLinksErrorLevel": "WARNING",
        "refLinksNotFoundURL": f"{base}no-such-ref/",
        "markup": {"goldmark": goldmark},
    }
    settings |= some(random, {
        "uglyURLs": [True],
        "disablePathToLower": [True],
        "removePathAccents": [True],
        "canonifyURLs": [True],
        "enableEmoji": [True],
        "buildDrafts": [True],
        "frontmatter": [{"date": [":filename", ":default"]}],
        "permalinks": [{"posts": pattern, "guide": pattern} for pattern in PATTERNS],
    }, 0.2)  # fmt: skip
    if root != "content":
        settings["contentDir"] = root
    if chance(random):
        settings["languages"] = {"en": {"weight": 1}, "ja": {"weight": 2}}
        settings["defaultContentLanguageInSubdir"] = chance(random)
        for number, page in enumerate(random.sample(pages, 4), 100):
            path = page.path.removesuffix(".md") + ".ja.md"
            pages.append(Page(path, f"Pg{number}", content.headings(random, []), {"title": f"Title {number}"}))

    folder = random.choice(["", "", "config/_default"])
    files = {join(folder, "hugo.toml"): toml(settings)} if chance(random, 0.6) else {"hugo.yaml": yaml(settings)}
    files |= {f"layouts/{kind}.html": LAYOUT for kind in ("single", "list")}
    files |= content.assets(random, "static", f"{root}/bundle", dirname(pages[1].path))
    forms = ['{{< ref "/$rooted$fragment" >}}', '{{< relref "$relative$fragment" >}}', '{{% relref "/$stem" %}}']
    return Plan(root, pages, files, base, own_forms=[*forms, '{{< ref "$name" >}}'])


GENERATOR = Generator("hugo", Tool("conda-forge", "hugo", {"hugo": "0.162.1"}), ["--destination", "out"], plan)
