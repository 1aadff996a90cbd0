"""`python -m benchmarks.soundness`. A run that was interrupted goes on where it stopped."""

import argparse
from collections.abc import Mapping, Sequence
from functools import partial

from benchmarks.command import add_work, exit_with, side_by_side
from benchmarks.corpus import subjects
from benchmarks.soundness import differential, published
from benchmarks.tables import table


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soundness", description=__doc__)
    add = parser.add_argument
    add("check", choices=["differential", "published"])
    add("names", nargs="*", metavar="SUBJECT", help="for `published` (default: all)")
    add("--cases", type=int, default=20_000, help="for `differential` (default: 20000)")
    add("--run", default="latest", metavar="NAME", help="the folder under soundness/ to fill or to resume")
    add("--jobs", type=int, default=2, help="processes at once (default: 2)")
    add_work(parser)
    options = parser.parse_args(argv)
    known = list(dict.fromkeys(target.subject for target in subjects.targets()))
    if unknown := set(options.names) - set(known):
        parser.error(f"unknown subject: {', '.join(unknown)}")
    folder = options.work / "soundness" / options.run
    if options.check == "differential":
        batches = differential.batches(options.cases)
        agreed = sum(side_by_side(partial(differential.check, folder), batches, options.jobs))
        print(f"The engine agrees with the JVM on all {agreed} calls.")
        return 0
    names = options.names or known
    results = side_by_side(partial(published.check, options.work, folder), names, options.jobs)
    return _report(dict(zip(names, results, strict=True)))


def _report(results: Mapping[str, published.Checked]) -> int:
    rows, wrong = [], []
    for name, result in results.items():
        wrong += (taken := [claim for claim in result.claims if claim.get("taken")])
        rows.append([name, result.branches, len(result.claims), result.tests or 0, result.failed, len(taken)])
    rows.append(["All", *map(sum, zip(*(row[1:] for row in rows), strict=True))])
    print(table(["Subject", "Branches", "Infeasible", "Tests", "Failed", "Infeasible and taken"], rows))
    if without := [name for name, result in results.items() if result.tests is None]:
        print(f"\nNo test sources are published of {', '.join(without)}.")
    for claim in wrong:
        print(f"Taken: {claim['text']}")
    return int(bool(wrong))


if __name__ == "__main__":
    exit_with(main)
