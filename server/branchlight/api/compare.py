"""`compare`: compares each project that the targets lie in, and saves the tests."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from branchlight.api.changes import Changes
from branchlight.api.engines import Engines
from branchlight.api.events import Call, Notice
from branchlight.api.requests import Request
from branchlight.api.results import FileResult, Results
from branchlight.api.targets import Projects, Target, shown
from branchlight.errors import UserError
from branchlight.pipeline.comparing import results as comparing
from branchlight.pipeline.comparing.compare import compare
from branchlight.pipeline.engine import Engine
from branchlight.pipeline.generated import Generated
from branchlight.pipeline.wording import count
from branchlight.project.settings import load_settings


def run(request: Request, projects: Projects, engines: Engines, call: Call) -> Results:
    comparisons: list[comparing.Comparison] = []
    files: list[FileResult] = []
    written: list[Generated] = []
    for root, targets in projects.items():
        with call.isolated():
            comparisons.append(_saved(_compare(root, targets, request, call), written, call))
            if request.with_coverage:
                with engines.use(root) as engine:
                    files += _touched(engine, targets, request.ref, call)
    differs = any(row.verdict == "differs" for each in comparisons for row in each.rows)
    return Results(
        tuple(projects),
        tuple(files),
        call.problems,
        written=tuple(written),
        comparisons=tuple(comparisons),
        unmet=differs and request.expect_same,
    )


def _compare(root: Path, targets: list[Target], request: Request, call: Call) -> comparing.Comparison:
    places = [(target.path, target.line) for target in targets]
    tests: Literal["new"] | None = "new" if request.write_tests else None
    asked = comparing.Request(
        root, request.ref, places, request.budget, request.seed, request.jobs or 1, tests
    )
    with call.step("Comparing") as job:
        comparison = compare(asked, job)
    for level, problem in comparison.problems:
        call.problem(level, problem)
    return comparison


def _saved(comparison: comparing.Comparison, written: list[Generated], call: Call) -> comparing.Comparison:
    try:
        for generated in comparison.tests:
            for warning in generated.warnings:
                call.problem("warning", warning)
            generated.save()
            written.append(generated)
            call.emit(Notice(f"Wrote {count(len(generated.added), 'test')} to {shown(generated.path)}."))
    except UserError as error:
        call.problem("error", error)
        return replace(comparison, rows=tuple(map(_without_tests, comparison.rows)))
    return comparison


def _without_tests(row: comparing.Row) -> comparing.Row:
    return replace(row, examples=tuple(replace(each, test=None) for each in row.examples))


def _touched(engine: Engine, targets: list[Target], ref: str, call: Call) -> list[FileResult]:
    """The coverage of what the change touched, as `coverage --diff` has it."""
    changes = Changes(engine.root, ref)
    with call.step("Measuring coverage") as job:
        engine.load(load_settings(engine.root), job)
        paths = [path for target in targets for path in engine.sources_in(target.path) if path in changes]
        measured = engine.measure(list(dict.fromkeys(paths)), job)
    for problem in (*measured.errors, *measured.warnings):
        call.problem("warning", problem)
    touched = ((report, changes.touched(report)) for report in measured.reports.values())
    return [
        FileResult(report, [goal for goal in report.states if goal in goals]) for report, goals in touched
    ]
