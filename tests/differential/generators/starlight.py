from posixpath import relpath
from random import Random

import content
from content import chance, some
from formats import Raw, javascript, literal
from model import HOST, Generator, Page, Plan
from tools import Tool

ROOT = "src/content/docs"
CONFIG = """import { defineConfig } from 'astro/config';
import starlight from '@astrojs/starlight';

export default defineConfig(%s);
"""
COLLECTIONS = """import { defineCollection } from 'astro:content';
import { docsLoader } from '@astrojs/starlight/loaders';
import { docsSchema } from '@astrojs/starlight/schema';

export const collections = { docs: defineCollection({ loader: docsLoader(), schema: docsSchema() }) };
"""
BLOCKS = [":::note\n## Inside a note\n:::", "Noted.[^n]\n\n[^n]: A note."]
FRONTMATTER: list[dict[str, object]] = [{"slug": "short"}, {"slug": "Moved/v1.2"}, {"draft": True}]


def next_link(label: str, destination: str) -> dict[str, object]:
    return {"next": Raw(literal({"label": label, "link": destination}))}


def plan(random: Random) -> Plan:
    base = random.choice(["/", "/", "/kb/"])
    pages = content.pages(random, ROOT, ["index"] * 3 + ["README"], [".md", ".md", ".mdx"], [])
    for page in pages:
        page.frontmatter = {"title": f"Title {page.marker}"}
        page.blocks += random.sample(BLOCKS, 1)
    for page, frontmatter in zip(content.leaves(random, pages, 3), FRONTMATTER):
        page.frontmatter |= frontmatter

    starlight: dict[str, object] = {"title": "Handbook", "pagefind": False, "expressiveCode": False}
    if chance(random, 0.4):
        starlight["locales"] = {"root": {"label": "English", "lang": "en"}, "zh-cn": {"label": "中文", "lang": "zh-CN"}}
        for number, page in enumerate(random.sample(pages, 3), 100):
            path = f"{ROOT}/zh-cn/{relpath(page.path, ROOT)}"
            pages.append(Page(path, f"Pg{number}", content.headings(random, []), {"title": f"Title {number}"}))
    settings: dict[str, object] = {"site": f"https://{HOST}", "base": base[:-1] or "/", "integrations": ["STARLIGHT"]}
    settings |= some(random, {
        "trailingSlash": ["always", "never"],
        "build": [{"format": "file"}],
        "redirects": [{"/old/place": f"{base}short"}],
        "markdown": [{"smartypants": False}],
    })  # fmt: skip
    files = {
        "astro.config.mjs": CONFIG % javascript(settings).replace('"STARLIGHT"', f"starlight({javascript(starlight)})"),
        "package.json": literal({"type": "module", "dependencies": PACKAGES}) + "\n",
        "src/content.config.ts": COLLECTIONS,
        "src/pages/tools.astro": "<h1>Tools</h1>\n",
    }
    files |= content.assets(random, ROOT, "public")
    return Plan(ROOT, pages, files, base, frontmatter_link=next_link, builds_without_image=False)


PACKAGES = {"@astrojs/starlight": "0.37.7", "astro": "5.18.2"}
GENERATOR = Generator("starlight", Tool("npm", "astro", PACKAGES), ["build", "--outDir", "out"], plan)
