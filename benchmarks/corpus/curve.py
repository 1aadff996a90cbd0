"""`python -m benchmarks.corpus.curve RUN...`: coverage against time, from runs of the quick classes."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.command import add_work, exit_with
from benchmarks.corpus import subjects
from benchmarks.corpus.summary import Result, Results, over_subjects
from benchmarks.tables import table
from branchlight.errors import UserError

_TOOLS = {"branchlight": "Branchlight", "evosuite": "EvoSuite"}


@dataclass(frozen=True, order=True)
class Point:
    tool: str
    budget: float
    seconds: float
    """That a class took on average, with all that the budget leaves out."""
    line: float
    branch: float


def read_points(run: Path) -> list[Point]:
    """One for each tool that ran. A mean over fewer classes would not compare with the others."""
    quick = subjects.choose(subjects.targets(), [], quick=True)
    points = []
    for tool in (tool for tool in _TOOLS if (run / tool).is_dir()):
        outputs = {target: run / tool / target.name for target in quick}
        if missing := [t.name for t, output in outputs.items() if not (output / "score.json").is_file()]:
            raise UserError(f"{run / tool} has no score for {missing[0]}.", "Finish the run with --quick.")
        points.append(_point(tool, {target: Result.load(output) for target, output in outputs.items()}))
    if not points:
        raise UserError(f"{run} holds no results.", "Make it with `python -m benchmarks.corpus --run`.")
    return points


def _point(tool: str, results: Results) -> Point:
    return Point(
        _TOOLS[tool],
        max(result.generation.budget for result in results.values()),
        over_subjects(results, lambda _, result: result.generation.seconds),
        over_subjects(results, lambda _, result: result.score.line),
        over_subjects(results, lambda _, result: result.score.branch),
    )


def markdown(points: Sequence[Point]) -> str:
    rows = [(p.tool, f"{p.budget:g}", f"{p.seconds:.1f}", f"{p.line:.1f}", f"{p.branch:.1f}") for p in points]
    return table(["Tool", "Budget, s", "Seconds a class", "Line", "Branch"], rows)


def plot(points: Sequence[Point], file: Path) -> None:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for tool in dict.fromkeys(point.tool for point in points):
        own = [point for point in points if point.tool == tool]
        axes.plot([point.budget for point in own], [point.branch for point in own], marker="o", label=tool)
    for point in points:
        place = (point.budget, point.branch)
        axes.annotate(f"{point.branch:.1f}", place, xytext=(0, -14), textcoords="offset points", ha="center")
    axes.set(xlabel="Budget a class, in seconds", ylabel="Branch coverage, %", xlim=0, ylim=(0, 100))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(file, dpi=120)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.corpus.curve", description=__doc__)
    parser.add_argument("runs", nargs="+", metavar="RUN", help="a folder under runs/, with one budget")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="where to draw it, as PNG or SVG")
    add_work(parser)
    options = parser.parse_args(argv)
    points = sorted(point for run in options.runs for point in read_points(options.work / "runs" / run))
    print(markdown(points))
    if options.plot:
        plot(points, options.plot)
    return 0


if __name__ == "__main__":
    exit_with(main)
