"""`python -m benchmarks.paths`. A run that was interrupted goes on where it stopped."""

import argparse
from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import mean, median, quantiles

from benchmarks.command import add_work, exit_with, say, side_by_side
from benchmarks.paths import subjects
from benchmarks.paths.measures import Row
from benchmarks.paths.recording import LONG, LONGEST
from benchmarks.paths.rows import rows_of
from benchmarks.tables import table

_CLASSES = ("valid", "division by zero", "infeasible")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.paths", description=__doc__)
    add = parser.add_argument
    add("measure", choices=["follow", "classify", "speed"])
    add("names", nargs="*", metavar="SUBJECT", help=f"of {', '.join(subjects.names())} (default: all)")
    add("--seed", type=int, default=0, help="for the recorded inputs too")
    add("--budget", type=float, default=30, metavar="SECONDS", help="for a path, or a method's (default: 30)")
    add("--run", default="latest", metavar="NAME", help="the folder under paths/ to fill or to resume")
    add("--jobs", type=int, default=1, help="subjects at once, for `follow` (default: 1)")
    add_work(parser)
    options = parser.parse_args(argv)
    if unknown := set(options.names) - set(subjects.names()):
        parser.error(f"unknown subject: {', '.join(unknown)}")
    folder = options.work / "paths" / options.run / f"{options.measure}-{options.seed}"
    names = ["Domains"] if options.measure == "classify" else options.names or subjects.names()
    jobs = 1 if options.measure == "speed" else options.jobs
    rows = [row for found in side_by_side(partial(rows_of, options, folder), names, jobs) for row in found]
    print({"follow": _followed, "classify": _classified, "speed": _timed}[options.measure](rows))
    say(f"Every row is in {folder}")
    wrongly_dead = [r for r in rows if r["verdict"] == "infeasible" and r.get("truth") != "infeasible"]
    for row in wrongly_dead:
        say(f"Called infeasible, and yet taken: {row}")
    return int(bool(wrongly_dead))


def _followed(rows: list[Row]) -> str:
    groups = {
        "All": rows,
        "Algorithms": [row for row in rows if row["subject"] == subjects.ALGORITHMS],
        "Corpus": [row for row in rows if row["subject"] != subjects.ALGORITHMS],
    }
    for low, high in ((2, 10), (11, LONG), (LONG + 1, 100), (101, LONGEST)):
        groups[f"{low} to {high} outcomes"] = [row for row in rows if low <= row["length"] <= high]
    lines = [
        [
            name,
            len(group),
            len({row["method"] for row in group}),
            f"{mean(row['exact'] for row in group):.1%}",
            f"{mean(row['followed'] / row['length'] for row in group):.1%}",
            f"{median(row['seconds'] for row in group):.2f}",
            f"{mean(row['seconds'] for row in group):.2f}",
        ]
        for name, group in groups.items()
        if group
    ]
    return table(["Paths", "Count", "Methods", "Path accuracy", "Node accuracy", "Median s", "Mean s"], lines)


def _classified(rows: list[Row]) -> str:
    counts, verdicts = Counter((row["truth"], row["verdict"]) for row in rows), (*_CLASSES, "unknown")
    lines = [[truth, *(counts[truth, verdict] for verdict in verdicts)] for truth in _CLASSES]
    right = sum(counts[each, each] for each in _CLASSES)
    total = f"{right} of {len(rows)} are right: {right / len(rows):.1%}"
    return f"{table(['True class', *(f'Called {verdict}' for verdict in verdicts)], lines)}\n\n{total}"


def _timed(rows: list[Row]) -> str:
    ways = {
        "Z3, until the JVM has run its input": ("z3", lambda row: row["settled"]),
        "Both solvers, until the witness is shrunk and confirmed": (
            "both",
            lambda row: row["verdict"] != "Unknown",
        ),
    }
    lines = []
    for name, (key, settled) in ways.items():
        deciles = quantiles([1000 * row[key] for row in rows], n=10)
        lines.append([name, len(rows), sum(map(settled, rows)), f"{deciles[4]:.0f}", f"{deciles[8]:.0f}"])
    return table(["One branch, warm", "Branches", "Settled", "Median ms", "90th percentile ms"], lines)


if __name__ == "__main__":
    exit_with(main)
