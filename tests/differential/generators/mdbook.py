from posixpath import relpath
from random import Random

import content
from content import some
from formats import toml
from model import Generator, Plan
from tools import Tool


def plan(random: Random) -> Plan:
    root = random.choice(["src", "src", "chapters"])
    pages = content.pages(random, root, ["README", "README", "index"], [".md"], ["{#$}", "{ #$ .wide }"])
    blocks = ["Some Term\n: Its meaning.", "Noted.[^n]\n\n[^n]: A note.", "> [!NOTE]\n> Text."]
    for page in pages:
        included = relpath("parts/shared.md", page.path.rpartition("/")[0])
        page.blocks += random.sample([*blocks, f"{{{{#include {included}}}}}"], 1)

    unlisted = content.leaves(random, pages, 2)
    summary = "# Summary\n\n"
    for page in pages:
        if page not in unlisted:
            path = relpath(page.path, root)
            written = random.choice([f"<{path}>", "./" + path.replace(" ", "%20")])
            summary += f"- [Chapter {page.marker}]({written})\n"

    html = {"search": {"enable": False}} | some(random, {
        "smart-punctuation": [False],
        "definition-lists": [False],
        "print": [{"enable": False}],
        "redirect": [{"/old/place.html": "../index.html"}],
    })  # fmt: skip
    settings = {"book": {"title": "Handbook", "src": root}, "output": {"html": html}}
    files = {
        "book.toml": toml(settings),
        f"{root}/SUMMARY.md": summary + "- [Later]()\n",
        "parts/shared.md": "## Shared part\n\n## Setup\n",
    }
    return Plan(root, pages, files | content.assets(random, root))


GENERATOR = Generator("mdbook", Tool("conda-forge", "mdbook", {"mdbook": "0.5.2"}), ["build", "-d", "out"], plan)
