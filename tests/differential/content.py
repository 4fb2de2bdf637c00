"""Seeded pages, headings and assets, with the odd names that real KBs have."""

from posixpath import join
from random import Random

from model import Page

FOLDERS = ["guide", "guide/deep", "Reference", "how to", "v2.0", "02-basics", "指南", "Über", "api_v1", "posts"]
NAMES = [
    "setup", "usage", "faq", "Getting Started", "two  spaces", "v1.2", "node.js", "01-intro", "3. Deploy", "10_tips",
    "04-6-agents", "API", "CamelCase", "snake_case", "安装", "常見 問題", "café", "Änderungen", "Привет", "c++", "q&a",
    "what's-new", "notes (old)", "a,b", "a--b", "2024-03-09-launch", "_hidden", "はじめに", "x@y", "wow!", "a - b",
]  # fmt: skip
WORDS = [
    "Setup", "Usage", "Options", "API", "v1.2", "2024", "1.", "3 steps", "C++", "C#", "Node.js", "what's", "it’s",
    '"quoted"', "“curly”", "(beta)", "[draft]", "why?", "now!", "100%", "$HOME", "a/b", "a=b", "@user", "wait...",
    "snake_case", "__init__", "--force", "`--flag`", "`Vec<T>`", "`a_b()`", "`a & b`", "**bold**", "*stress*",
    "_under_", "~~gone~~", "[site](https://example.com/a)", "<kbd>Ctrl</kbd>", "\\*star", "a\\_b", "&amp;", "&copy;",
    "&eacute;t&eacute;", "&#35;1", "&lt;tag&gt;", "a&nbsp;b", "&mdash;", "R&D", "(c)", "Über", "ÉCOLE", "Straße",
    "İstanbul", "ΟΔΟΣ", "Привет", "Łódź", "e\u0301tude", "Tiếng Việt", "हिन्दी", "ภาษาไทย", "安装", "配置：进阶",
    "常見問題？", "（可选）", "甲、乙。", "「引用」", "はじめに", "ガイド", "설치", "ＡＢＣ", "x²", "½", "①", "™", "→",
    "🚀", "⚠️", ":tada:", "build:prod", "`A<B<C>>`", "**it's `a` b**", "[x_y z](https://example.com/b)",
]  # fmt: skip
JOINS = [" "] * 10 + ["", "  ", " - ", " -- ", " --- ", " — ", ": ", ", ", " & ", " / ", "\u3000"]
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"></svg>\n'


def chance(random: Random, share: float = 0.3) -> bool:
    return random.random() < share


def some(random: Random, choices: dict[str, list[object]], share: float = 0.3) -> dict[str, object]:
    """Some of the settings, each with one of its values."""
    return {name: random.choice(values) for name, values in choices.items() if chance(random, share)}


def heading_text(random: Random) -> str:
    text = random.choice(WORDS)
    for _ in range(random.choice([0, 1, 1, 2])):
        text += random.choice(JOINS) + random.choice(WORDS)
    return text


def headings(random: Random, id_forms: list[str]) -> list[str]:
    texts = [heading_text(random) for _ in range(6)]
    texts += random.choices(texts, k=2)
    if chance(random):
        texts += ["Step", "Step 1", "Step", "Step"]
    random.shuffle(texts)
    shapes = ["## $"] * 6 + ["### $", "### $", "#### $", "###### $", "# $", "## $ ##", "On $\n---", "> ## $"]
    written = [random.choice(shapes).replace("$", text) for text in texts]
    if id_forms and chance(random, 0.6):
        own_id = random.choice(["own-id", "Own_Id", "v1.5", "自定义", "2nd"])
        written.append(f"## {heading_text(random)} {random.choice(id_forms).replace('$', own_id)}")
    if id_forms and chance(random):
        written = ["## Other " + random.choice(id_forms).replace("$", "install"), "## Install", *written]
    return written


def pages(random: Random, content: str, indexes: list[str], endings: list[str], id_forms: list[str]) -> list[Page]:
    """The home page comes first. `id_forms` are the ways to give a heading the id `$`."""
    folders = ["", *random.sample(FOLDERS, 4)]
    stems = [join(folder, random.choice(indexes)) for folder in folders if not folder or chance(random, 0.6)]
    stems += [join(random.choice(folders), name) for name in random.sample(NAMES, 12)]
    made = []
    for number, stem in enumerate(stems):
        page = Page(join(content, stem + random.choice(endings)), f"Pg{number}", headings(random, id_forms))
        if chance(random):
            page.blocks.append(random.choice(['<a id="Spot"></a>', '<a name="old-name"></a>', '<h2 id="raw">Raw</h2>']))
        if chance(random, 0.2):
            page.blocks.append("```sh\n## Only code\n```")
        made.append(page)
    return made


def is_leaf(path: str) -> bool:
    """Whether the page does not stand for its folder."""
    return "index." not in path and "README." not in path


def leaves(random: Random, among: list[Page], count: int) -> list[Page]:
    return random.sample([page for page in among if is_leaf(page.path)], count)


def assets(random: Random, *folders: str) -> dict[str, str]:
    names = ["logo.svg", "img/flow.svg", "img/Big Chart.svg", "img/图.svg", "files/terms.pdf", "guide/shot.v2.svg"]
    return {join(folder, name): SVG for folder in folders for name in random.sample(names, 3)}
