from random import Random

import content
from content import chance, some
from formats import yaml
from model import HOST, Generator, Page, Plan
from tools import Tool

BLOCKS = ["Noted.[^n]\n\n[^n]: A note.", "Text.\n{: #block }", "## Renamed\n{: #listed }", "{: #before }\n## Later"]
FRONTMATTER: list[dict[str, object]] = [
    {"permalink": "/Moved/here/"},
    {"permalink": "/plain"},
    {"permalink": "flat.html"},
    {"redirect_from": ["/old/place/", "/former"]},
    {"published": False},
]
POSTS = ["_posts/2024-03-09-first-frost.md", "_posts/2023-12-01-Big News.md", "news/_posts/2024-01-02-v1.2-发布.md"]


def plan(random: Random) -> Plan:
    base = random.choice(["/", "/", "/kb/"])
    pages = content.pages(random, "", ["index"], [".md"] * 5 + [".markdown"], ["{#$}"])
    special = zip(content.leaves(random, pages, 4), random.sample(FRONTMATTER, 4))
    for number, path in enumerate([*POSTS, "_recipes/soup.md", "_recipes/cold/Iced Tea.md"], 100):
        frontmatter = some(random, {"categories": [["Notes", "how to"]], "slug": [f"slug-{number}"]})
        pages.append(Page(path, f"Pg{number}", content.headings(random, []), frontmatter))
    for page in pages:
        page.frontmatter["title"] = f"Title {page.marker}"
        page.blocks += random.sample(BLOCKS, 1)
    for page, frontmatter in special:
        page.frontmatter |= frontmatter

    recipes = {"output": chance(random, 0.8)} | some(random, {"permalink": ["/:collection/:name/", "/food/:path/"]})
    plugins = ["jekyll-redirect-from"] + (["jekyll-relative-links"] if chance(random, 0.7) else [])
    settings: dict[str, object] = {"url": f"https://{HOST}", "baseurl": base[:-1], "plugins": plugins}
    settings["collections"] = {"recipes": recipes}
    settings |= some(random, {"permalink": ["pretty", "pretty", "none", "/blog/:year/:title/", "/:title"]}, 0.6)
    settings |= some(random, {"exclude": [["guide/deep", "faq.md"]], "include": [["_hidden.md"]]}, 0.2)
    files = {"_config.yml": yaml(settings)} | content.assets(random, "", "assets")
    forms = ["{{ site.baseurl }}/$url$fragment", "{{ '/$url' | relative_url }}$fragment"]
    return Plan(
        ".", pages, files, base, own_forms=forms, strict_forms=["{{ site.baseurl }}{% link $rooted %}$fragment"]
    )


PACKAGES = {"jekyll": "4.3.1", "ruby-jekyll-redirect-from": "0.16.0", "ruby-jekyll-relative-links": "0.6.1"}
GENERATOR = Generator("jekyll", Tool("Debian", "jekyll", PACKAGES), ["build", "--destination", "out"], plan)
