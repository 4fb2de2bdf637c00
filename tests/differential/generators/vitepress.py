from posixpath import dirname, join, relpath
from random import Random

import content
from content import some
from formats import Raw, javascript, literal
from model import Generator, Plan
from tools import Tool

BLOCKS = ["::: tip\n## Inside a tip\n:::", "Text. {#block}", '## Fresh <Badge type="tip" text="new" />']


def hero(label: str, destination: str) -> dict[str, object]:
    return {"layout": "home", "hero": {"actions": [Raw(literal({"text": label, "link": destination}))]}}


def plan(random: Random) -> Plan:
    source = random.choice(["", "", "src"])
    root = join("docs", source).rstrip("/")
    base = random.choice(["/", "/", "/kb/"])
    pages = content.pages(random, root, ["index"] * 3 + ["README"], [".md"], ["{#$}", "{#$ .wide}"])
    for page in pages:
        included = relpath("parts/shared.md", dirname(page.path))
        page.blocks += random.sample([*BLOCKS, f"<!--@include: ./{included}-->"], 1)

    plain = [relpath(page.path, root) for page in pages[1:] if page.path.replace("/", "").replace(".", "").isalnum()]
    settings: dict[str, object] = {"ignoreDeadLinks": True, "base": base}
    settings |= some(random, {
        "cleanUrls": [True],
        "srcExclude": [["**/README.md", "**/_*.md", "**/faq.md"]],
        "rewrites": [{"guide/:rest*": "learn/:rest*", "posts/:name": ":name"}, dict(zip(plain, ["moved/here.md"]))],
    }, 0.4)  # fmt: skip
    if source:
        settings["srcDir"] = source
    files = {
        "docs/.vitepress/config.mjs": f"export default {javascript(settings)}\n",
        "package.json": '{"devDependencies": {"vitepress": "1.6.4"}}\n',
        "parts/shared.md": "## Shared part\n\n## Usage\n",
    }
    files |= content.assets(random, root, f"{root}/public")
    return Plan(root, pages, files, base, frontmatter_link=hero, builds_without_image=False)


TOOL = Tool("npm", "vitepress", {"vitepress": "1.6.4"})
GENERATOR = Generator("vitepress", TOOL, ["build", "docs", "--outDir", "out"], plan)
