#!/usr/bin/env python3
"""Builds one seeded site with each generator, and records its URLs and ids for `cargo test` to replay."""

import json
from pathlib import Path
from random import Random

from browse import url_of
from built import build
from generators import GENERATORS
from links import without_links
from model import Generator
from tools import install

RECORDS = Path(__file__).resolve().parents[2] / "content-fixtures/cases/built.jsonl"


def record(generator: Generator) -> dict[str, object]:
    name = f"{generator.name}-1"
    plan = generator.plan(Random(name))
    site = without_links(plan)
    sources = {page.marker: page.path for page in plan.pages}
    pages = [
        {"source": sources[html.marker], "url": url_of(path, site.base), "ids": sorted(set(html.own_ids))}
        for path, html in sorted(build(generator, site).pages.items())
        if html.marker in sources
    ]
    return {"id": name, "built_by": install(generator.tool).version, "files": site.files, "pages": pages}


if __name__ == "__main__":
    lines = [json.dumps(record(generator), ensure_ascii=False) + "\n" for generator in GENERATORS.values()]
    RECORDS.write_text("".join(lines), encoding="utf-8")
