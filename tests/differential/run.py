#!/usr/bin/env python3
"""Builds seeded sites with the real generators, and fails if kbcheck blocks on a link that works."""

import argparse
import sys
from pathlib import Path
from random import Random

from browse import visit_all
from built import build
from generators import GENERATORS
from judge import Tally, judge
from links import make_site
from model import Generator
from moves import judge_moves
from tools import CACHE, ToolError, install


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("generators", nargs="*", metavar="GENERATOR", help=f"{', '.join(GENERATORS)}; default: all")
    parser.add_argument("--kbcheck", type=Path, default=Path("target/debug/kbcheck"), help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1, help="the first site's seed; the next ones count up")
    parser.add_argument("--sites", type=int, default=3, help="sites per generator; default: %(default)s")
    parser.add_argument("--moves", action="store_true", help="judge `mv` and `rename-heading` instead of `check`")
    parser.add_argument("--misses", type=int, default=1, help="examples to list of each kind of missed dead link")
    parser.add_argument("--keep", type=Path, default=CACHE / "sites", help="where sites stay; default: %(default)s")
    arguments = parser.parse_args()
    for name in arguments.generators:
        if name not in GENERATORS:
            parser.error(f"no generator is named {name}")
    if not arguments.kbcheck.is_file():
        parser.error(f"{arguments.kbcheck} does not exist: run `cargo build`, or give --kbcheck")
    return arguments


def try_generator(generator: Generator, arguments: argparse.Namespace) -> Tally:
    tally = Tally()
    for seed in range(arguments.seed, arguments.seed + arguments.sites):
        name = f"{generator.name}-{seed}"
        print(name, file=sys.stderr)
        try:
            site = make_site(generator, Random(name))
            kbcheck = arguments.kbcheck.resolve()
            if arguments.moves:
                judge_moves(kbcheck, generator, site, arguments.keep / f"{name}-moved", tally)
            else:
                judge(kbcheck, site, visit_all(build(generator, site), site.base), arguments.keep / name, tally)
        except ToolError as error:
            tally.failures.append(f"{name}: {error}")
    return tally


def main() -> int:
    arguments = parse_arguments()
    summaries = []
    failed = False
    for name in arguments.generators or GENERATORS:
        version = install(GENERATORS[name].tool).version
        tally = try_generator(GENERATORS[name], arguments)
        for kind, examples in sorted(tally.misses.items(), key=lambda entry: -len(entry[1])):
            for example in examples[: arguments.misses]:
                print(f"MISSED ({len(examples)} of {kind}) {example}")
        for refusal in tally.refusals:
            print(f"REFUSED {refusal}")
        for failure in tally.failures:
            print(f"FAILED {failure}")
            failed = True
        counts = ", ".join(f"{count} {what}" for what, count in sorted(tally.counts.items()))
        summaries.append(f"{name} ({version})\n    {len(tally.failures)} failures; {counts}")
    print("\n".join(summaries))
    return int(failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ToolError as error:
        sys.exit(str(error))
