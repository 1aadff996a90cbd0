"""`python -m benchmarks.paths`. A run that was interrupted goes on where it stopped."""

import argparse
import hashlib
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median, quantiles

from benchmarks import maven
from benchmarks.paths import measures, subjects
from benchmarks.paths.measures import Row
from benchmarks.paths.recording import LONG, LONGEST
from benchmarks.records import kept, say
from benchmarks.tables import table
from branchlight.engine.engine import Limits
from branchlight.errors import UserError
from branchlight.jvm.candidate import Call
from branchlight.solve.outline import Outline
from branchlight.source.files import read_text
from branchlight.source.parser import parse

_EVALUATIONS = 3000
_CLASSES = ("valid", "division by zero", "infeasible")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.paths", description=__doc__)
    add = parser.add_argument
    add("measure", choices=["follow", "classify", "speed"])
    add("names", nargs="*", metavar="SUBJECT", help=f"of {', '.join(subjects.names())} (default: all)")
    add("--seed", type=int, default=0, help="for the recorded inputs too")
    add("--budget", type=float, default=30, metavar="SECONDS", help="for a path, or a method's (default: 30)")
    add("--run", default="latest", metavar="NAME", help="the folder under paths/ to fill or to resume")
    add("--work", type=Path, default=maven.WORK, metavar="FOLDER", help="default: benchmarks/work")
    options = parser.parse_args(argv)
    if unknown := set(options.names) - set(subjects.names()):
        parser.error(f"unknown subject: {', '.join(unknown)}")
    folder = options.work.resolve() / "paths" / options.run / f"{options.measure}-{options.seed}"
    names = ["Domains"] if options.measure == "classify" else options.names or subjects.names()
    rows = [row for name in names for row in _rows(options, folder, name)]
    print({"follow": _followed, "classify": _classified, "speed": _timed}[options.measure](rows))
    say(f"Every row is in {folder}")
    wrongly_dead = [r for r in rows if r["verdict"] == "infeasible" and r.get("truth") != "infeasible"]
    for row in wrongly_dead:
        say(f"Called infeasible, and yet taken: {row}")
    return int(bool(wrongly_dead))


def _rows(options: argparse.Namespace, folder: Path, name: str) -> Iterator[Row]:
    limits = Limits(options.budget, _EVALUATIONS, options.seed)

    def of_file(project: subjects.Opened, file: Path) -> list[Row]:
        source = parse(file, read_text(file, "ISO-8859-1"))
        if name != "Domains" and not any(subjects.has_form(source, method) for method in source.methods):
            return []
        bench, rows = project.workbench(file), []
        if name == "Domains":
            members = Outline(bench.subject.file, bench.subject.catalog).members
            calls = {
                m: Call(each.type, each, None, ()) for m, each in members.items() if m.visibility == "public"
            }
        else:
            calls = subjects.chosen(bench)
        for method, call in calls.items():
            measure: Callable[[], list[Row]] = {
                "follow": partial(
                    measures.follow, bench, method, call, limits, (3, 4) if name == file.stem else (2, 2)
                ),
                "classify": partial(measures.classify, bench, method, call, limits),
                "speed": partial(measures.speed, bench, method, limits),
            }[options.measure]
            digest = hashlib.sha256(method.key.encode()).hexdigest()[:6]
            say(f"{file.stem}.{method.name}")
            found = kept(folder / name / file.stem / f"{method.name}-{digest}.json", measure)
            rows += ({"subject": name, "method": f"{file.stem}.{method.name}"} | row for row in found)
        return rows

    with subjects.opened(options.work.resolve(), name) as project:
        for file in project.files:
            yield from kept(folder / name / f"{file.stem}.json", partial(of_file, project, file))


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
    try:
        sys.exit(main())
    except UserError as error:
        say(str(error))
        sys.exit(2)
