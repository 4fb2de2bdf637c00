"""Fills a planned site with links.

A first build without links tells the real URLs and ids. The links are those, the source paths, what a person might
guess instead, and misspellings. Which of them work is left to the second build.
"""

import re
from dataclasses import dataclass
from posixpath import basename, dirname, relpath, splitext
from random import Random
from string import Template
from urllib.parse import quote

from browse import url_of
from built import Built, build
from content import chance
from formats import yaml
from model import Generator, Page, Plan, Site

PAGE_LINKS = 24
ASSET_LINKS = 4


@dataclass
class Link:
    form: str
    path: str
    fragment: str = ""


def make_site(generator: Generator, random: Random) -> Site:
    plan = generator.plan(random)
    return Author(random, plan, build(generator, without_links(plan))).write_site()


def without_links(plan: Plan) -> Site:
    return Site(plan.files | {page.path: page_text(page, []) for page in plan.pages}, plan.base)


def page_text(page: Page, links: list[str]) -> str:
    frontmatter = f"---\n{yaml(page.frontmatter)}---\n\n" if page.frontmatter else ""
    blocks = [f"{page.marker}begins", *page.headings, *page.blocks, f"{page.marker}ends", *links]
    return frontmatter + "\n\n".join(blocks) + "\n"


def relative(target: str, folder: str) -> str:
    return relpath("/" + target.lstrip("/"), "/" + folder.lstrip("/")) + ("/" if target.endswith("/") else "")


def misspell(path: str) -> str:
    return re.sub(r"([^/.]+)(\.\w+|/)?$", r"\1x\2", path, count=1)


class Author:
    def __init__(self, random: Random, plan: Plan, built: Built) -> None:
        self.random = random
        self.plan = plan
        self.built = built
        self.site = Site(dict(plan.files), plan.base, plan.content)

    def write_site(self) -> Site:
        for page in self.plan.pages:
            lines = self.link_lines(page) if self.copies(page) else []
            self.site.files[page.path] = page_text(page, lines)
        return self.site

    def link_lines(self, page: Page) -> list[str]:
        anchors = self.own_ids(page) + [self.guessed_id(page) for _ in range(5)]
        links = [Link("same page", "", anchor) for anchor in anchors]
        links += [self.page_link(page) for _ in range(PAGE_LINKS)]
        links += [self.generated_link() for _ in range(2)]
        lines = [self.line(link) for link in links]
        lines += [self.asset_line(page) for _ in range(ASSET_LINKS)]
        if self.plan.own_forms:
            lines += [self.own_form_line(page) for _ in range(6)]
        if self.plan.frontmatter_link and chance(self.random):
            link = self.page_link(page)
            page.frontmatter |= self.plan.frontmatter_link(self.label(f"frontmatter, {link.form}"), link.path)
        return lines

    def copies(self, page: Page) -> list[str]:
        return [path for path, html in self.built.pages.items() if html.marker == page.marker]

    def own_ids(self, page: Page) -> list[str]:
        return sorted({anchor for path in self.copies(page) for anchor in self.built.pages[path].own_ids})

    def url(self, page: Page) -> str:
        if copies := self.copies(page):
            return url_of(self.random.choice(copies), self.plan.base)
        return self.plan.base + splitext(relpath(page.path, self.plan.content))[0] + "/"

    def guessed_id(self, page: Page) -> str:
        text = self.random.choice(page.headings).split("\n")[0].strip("#> ").lower()
        real = self.random.choice(self.own_ids(page) or ["setup"])
        guesses = [
            re.sub(r"[^\w -]", "", text).replace(" ", "-"),
            re.sub(r"\W+", "-", text).strip("-"),
            re.sub(r"[^a-z0-9]+", "-", text).strip("-"),
            real + self.random.choice(["x", "-1", "-2", "_1"]),
            real.capitalize(),
            "only-code",
        ]
        return self.random.choice(guesses) or "top"

    def page_link(self, page: Page) -> Link:
        target = self.random.choice(self.plan.pages)
        link = self.url_link(page, target) if chance(self.random, 0.5) else self.source_link(page, target)
        roll = self.random.random()
        if roll < 0.15:
            return Link(f"misspelt, {link.form}", misspell(link.path))
        if roll < 0.2:
            return Link(f"other case, {link.form}", link.path.lower() if chance(self.random) else link.path.title())
        if roll < 0.45 and self.own_ids(target):
            link.fragment = self.random.choice(self.own_ids(target))
        elif roll < 0.55:
            link.fragment = self.guessed_id(target)
        return link

    def source_link(self, page: Page, target: Page) -> Link:
        nearby = relative(target.path, dirname(page.path))
        rooted = target.path.removeprefix(self.plan.content + "/")
        starts = [
            Link("relative", nearby),
            Link("relative", nearby if nearby.startswith(".") else "./" + nearby),
            Link("rooted", "/" + rooted),
            Link("bare from the root", rooted),
        ]
        start = self.random.choices(starts, [3, 3, 2, 1])[0]
        stem, ending = splitext(start.path)
        ending = self.random.choice([ending] * 4 + ["", "", "/", ".html"])
        return Link(f"source path, {start.form}, ending '{ending}'", stem + ending)

    def url_link(self, page: Page, target: Page) -> Link:
        url = self.url(target)
        link = Link("URL", url)
        if chance(self.random) and url != "/":
            other = url[:-1] if url.endswith("/") else url.removesuffix(".html")
            link = Link("URL without its ending", other)
        elif chance(self.random, 0.1) and url.endswith("/"):
            link = Link("URL with index.html", url + "index.html")
        if chance(self.random, 0.4):
            return Link(f"{link.form}, relative", relative(link.path, dirname(self.url(page))))
        if chance(self.random, 0.4) and self.plan.base != "/":
            return Link(f"{link.form}, without the base", "/" + link.path[len(self.plan.base) :])
        return link

    def generated_link(self) -> Link:
        """To what no page made: a redirect, a list, a feed."""
        marked = {path for path, html in self.built.pages.items() if html.marker}
        made = [path for path in self.built.files if path.endswith((".html", ".xml")) and path not in marked]
        return Link("generated page", url_of(self.random.choice(made or ["index.html"]), self.plan.base))

    def asset_line(self, page: Page) -> str:
        asset = self.random.choice([path for path in self.plan.files if path.endswith((".svg", ".pdf"))])
        link = Link("asset, relative", relative(asset, dirname(page.path)))
        is_relative = asset.endswith(".svg") and not self.plan.builds_without_image and chance(self.random, 0.4)
        if is_relative and asset.startswith(self.plan.content):
            return f"![{self.label('image, relative')}](<./{link.path}>)"
        served = [path for path in self.built.files if basename(path) == basename(asset)]
        if served and chance(self.random, 0.6):
            path = self.random.choice(served)
            link = self.random.choice([
                Link("asset URL", self.plan.base + path),
                Link("asset URL, without the base", "/" + path),
                Link("asset URL, relative", relative(self.plan.base + path, dirname(self.url(page)))),
            ])  # fmt: skip
        if chance(self.random, 0.2):
            link = Link(f"misspelt, {link.form}", misspell(link.path))
        if asset.endswith(".svg") and self.plan.builds_without_image:
            shape = self.random.choice(["![$label]($to)", "![$label]($to)", '<img alt="$label" src="$to" />'])
            label = self.label(("HTML image, " if shape.startswith("<") else "image, ") + link.form)
            return Template(shape).substitute(label=label, to=quote(link.path))
        return self.line(link)

    def own_form_line(self, page: Page) -> str:
        form = self.random.choice(self.plan.own_forms + self.plan.strict_forms)
        strict = form in self.plan.strict_forms
        target = self.random.choice([page for page in self.plan.pages if self.copies(page) or not strict])
        rooted = relpath(target.path, self.plan.content)
        paths = {
            "rooted": rooted,
            "relative": relative(target.path, dirname(page.path)),
            "name": basename(rooted),
            "stem": splitext(rooted)[0],
            "url": quote(self.url(target)[len(self.plan.base) :]),
        }
        kind = form
        if chance(self.random, 0.2) and not strict:
            paths = {name: misspell(path) for name, path in paths.items()}
            kind = f"misspelt, {form}"
        fragment = self.random.choice(["", "", "#" + quote(self.guessed_id(target))])
        return f"See [{self.label(kind)}]({Template(form).substitute(paths, fragment=fragment)})."

    def line(self, link: Link) -> str:
        """The link in one of the syntaxes, encoded fully or only where it must be."""
        query = "?tab=1" if link.path and chance(self.random, 0.04) else ""
        fragment = "#" + link.fragment if link.fragment else ""
        plain = link.path + query + fragment
        if chance(self.random):
            to = quote(plain, safe="/#?=")
        else:
            to = re.sub(r'[\s"<>%{}\\`*\[\]]', lambda mark: quote(mark[0]), plain)
        shapes = {
            "inline": "See [$label]($to).",
            "titled": '- [$label]($to "A title")',
            "table": "| A |\n|---|\n| [$label]($to) |",
            "definition": "See [$label][r$label].\n\n[r$label]: $to",
            "HTML": 'See <a href="$to">$label</a>.',
        }
        if " " in link.path and not fragment:
            shapes |= {"angled": "See [$label](<$plain>).", "bare space": "See [$label]($plain)."}
        syntax = self.random.choice(["inline"] * 4 + list(shapes))
        form = f"{syntax}, {link.form}" if syntax in ("HTML", "bare space") else link.form
        return Template(shapes[syntax]).substitute(label=self.label(form), to=to, plain=plain)

    def label(self, form: str) -> str:
        label = f"Lk{len(self.site.forms)}"
        self.site.forms[label] = form
        return label
