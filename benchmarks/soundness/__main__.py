"""`python -m benchmarks.soundness`. A run that was interrupted goes on where it stopped."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks import maven
from benchmarks.corpus import subjects
from benchmarks.records import kept, say
from benchmarks.soundness import published
from benchmarks.tables import table
from branchlight.errors import UserError

_CASES_A_SEED = 240
"""As in tests/symbolic/test_differential.py."""
_SEEDS_AT_ONCE = 6


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soundness", description=__doc__)
    add = parser.add_argument
    add("check", choices=["differential", "published"])
    add("names", nargs="*", metavar="SUBJECT", help="for `published` (default: all)")
    add("--cases", type=int, default=20_000, help="for `differential` (default: 20000)")
    add("--run", default="latest", metavar="NAME", help="the folder under soundness/ to fill or to resume")
    add("--work", type=Path, default=maven.WORK, metavar="FOLDER", help="default: benchmarks/work")
    options = parser.parse_args(argv)
    known = list(dict.fromkeys(target.subject for target in subjects.targets()))
    if unknown := set(options.names) - set(known):
        parser.error(f"unknown subject: {', '.join(unknown)}")
    work = options.work.resolve()
    folder = work / "soundness" / options.run
    if options.check == "differential":
        return _differential(folder, options.cases)
    return _published(work, folder, options.names or known)


def _differential(folder: Path, cases: int) -> int:
    """A failure is not kept, so that the next run starts with it."""

    def run(seed: int) -> int:
        say(f"Seeds {seed} to {seed + _SEEDS_AT_ONCE - 1}")
        scale = {"BRANCHLIGHT_TEST_SEED": str(seed), "BRANCHLIGHT_TEST_SCALE": str(_SEEDS_AT_ONCE)}
        command = [sys.executable, "-m", "pytest", "-q", "tests/symbolic/test_differential.py"]
        repository = Path(__file__).parents[2]
        if subprocess.run(command, cwd=repository, env=os.environ | scale, stdout=sys.stderr).returncode:
            raise UserError(f"The engine and the JVM disagree, under {scale}.")
        return _SEEDS_AT_ONCE * _CASES_A_SEED

    seeds = range(0, -(-cases // _CASES_A_SEED), _SEEDS_AT_ONCE)
    agreed = sum(kept(folder / "differential" / f"{seed}.json", partial(run, seed)) for seed in seeds)
    print(f"The engine agrees with the JVM on all {agreed} calls.")
    return 0


def _published(work: Path, folder: Path, names: Sequence[str]) -> int:
    rows, wrong, without = [], [], []
    for name in names:
        targets = [target for target in subjects.targets() if target.subject == name]
        result = kept(folder / f"{name}.json", partial(published.check, work, folder, targets))
        if result["tests"] is None:
            without.append(name)
            continue
        dead = [claim for each in result["classes"] for claim in each["infeasible"]]
        wrong += (taken := [claim for claim in dead if claim["taken"]])
        counts = (sum(each[key] for each in result["classes"]) for key in ("branches", "covered"))
        rows.append([name, len(targets), result["tests"], result["failed"], *counts, len(dead), len(taken)])
    rows.append(["All", *map(sum, zip(*(row[1:] for row in rows), strict=True))])
    header = [
        "Subject",
        "Classes",
        "Tests",
        "Failed",
        "Branches",
        "Taken",
        "Infeasible",
        "Infeasible and taken",
    ]
    print(table(header, rows) if len(rows) > 1 else "No tests ran.")
    if without:
        print(f"\nNo test sources are published of {', '.join(without)}.")
    for claim in wrong:
        print(f"Taken: {claim['branch']}: {claim['reason']}")
    return int(bool(wrong))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        say(str(error))
        sys.exit(2)
