"""`coverage`, `explain` and `generate`: measure, then work through the files one by one."""

import sys
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Literal

from branchlight.cli.changes import Changes
from branchlight.cli.coverage_reports import as_cobertura, as_lcov
from branchlight.cli.diff import unified_diff
from branchlight.cli.feature import features_of
from branchlight.cli.json_report import as_json
from branchlight.cli.results import FileResult, Results
from branchlight.cli.sarif import as_sarif
from branchlight.cli.targets import Target, parse_target, select
from branchlight.cli.terminal import complain, progress, say, shown
from branchlight.cli.text_report import TextReport
from branchlight.engine.engine import Engine, Limits
from branchlight.engine.faults import as_message
from branchlight.engine.report import Tally
from branchlight.errors import UserError
from branchlight.project.discover import find_root
from branchlight.project.settings import load_settings

_FORMATS: dict[str, Callable[[Results], str]] = {
    "json": as_json,
    "lcov": as_lcov,
    "cobertura": as_cobertura,
    "sarif": as_sarif,
}


def analyse(options: Namespace) -> int:
    if options.model is not None or options.model_url is not None:
        raise UserError(
            "This version of Branchlight cannot use a language model.",
            "Leave out --model and --model-url: Z3 and the search need neither.",
        )
    projects: dict[Path, list[Target]] = {}
    for target in [parse_target(word) for word in options.targets or ["."]]:
        folder = target.path if target.path.is_dir() else target.path.parent
        projects.setdefault(find_root(folder), []).append(target)
    return _Command(options, Results(list(projects))).run(projects)


class _Command:
    def __init__(self, options: Namespace, results: Results) -> None:
        self._options = options
        self._results = results
        self._features = features_of(options)
        self._alone = any(feature.alone for feature in self._features)
        results.diff = "" if options.dry_run else None
        # A dry run's stdout holds the diff alone, so that it can be piped.
        stream = sys.stderr if options.dry_run else sys.stdout
        self._text = (
            TextReport(options.command, options.dry_run, stream, self._alone)
            if options.format == "text"
            else None
        )

    def run(self, projects: dict[Path, list[Target]]) -> int:
        results = self._results
        for root, targets in projects.items():
            try:
                with closing(Engine(root)) as engine:
                    self._project(engine, targets)
            except BrokenPipeError:
                raise
            except Exception as error:
                self._problem("error", as_message(error))
        results.extras = [extra for feature in self._features if (extra := feature.total(results))]
        if self._text is None:
            print(_FORMATS[self._options.format](results))
        elif results.files or not results.failed:
            self._text.total(results)
        if results.failed:
            return 2
        if self._falls_short(tally := results.tally):
            hundredths = 10_000 * tally.covered // tally.total  # rounded down, so never up to the threshold
            message = (
                f"Branch coverage is {hundredths / 100:g}%, under the {self._options.fail_under}% required."
            )
            say((message, "bold red"), stream=sys.stderr)
            return 1
        return 0

    def _project(self, engine: Engine, targets: list[Target]) -> None:
        options = self._options
        changes = None if options.diff is None else Changes(engine.root, options.diff)
        with progress("Reading the build") as job:
            given = {name: value for feature in self._features for name, value in feature.settings().items()}
            engine.load(load_settings(engine.root, given), job)
        lines: dict[Path, list[int | None]] = {}
        for target in targets:
            try:
                for path in engine.sources_in(target.path):
                    if changes is None or path in changes:
                        lines.setdefault(path, []).append(target.line)
            except UserError as error:
                self._problem("error", error)
        if options.command == "generate":
            engine.require_framework(lines)
        start = time.monotonic()
        files = self._measure(engine, lines, changes)
        limits = self._limits(engine, (time.monotonic() - start) / max(len(files), 1))
        # Finding dead code only raises the figure, so a gate that is already passed needs no solving.
        passed = len(self._results.roots) == 1 and not self._falls_short(
            sum((f.tally for f in files), Tally())
        )
        solving = options.command != "coverage" or (options.fail_under is not None and not passed)
        for number, file in enumerate(files, 1):
            title = file.path.stem + (f" ({number} of {len(files)})" if len(files) > 1 else "")
            self._finish(self._worked(engine, file, limits, title, solving and not self._alone))
            engine.release(file.path)

    def _measure(
        self, engine: Engine, lines: dict[Path, list[int | None]], changes: Changes | None
    ) -> list[FileResult]:
        with progress("Measuring coverage") as job:
            measured = engine.measure(list(lines), job, again=self._options.rerun)
        for problem in measured.warnings + (measured.notes if self._options.command == "coverage" else []):
            self._problem("warning", problem)
        for problem in measured.errors:
            self._problem("error", problem)
        files = []
        for path, report in measured.reports.items():
            for unread in report.source.problems:
                place = f"{shown(path)}:{report.source.text.line_of(unread.span.start)}"
                self._problem("warning", UserError(f"{place}: {unread.message}"))
            try:
                goals = select(report, lines[path])
            except UserError as error:
                self._problem("error", error)
                continue
            if changes is not None:
                touched = changes.touched(report)
                goals = [goal for goal in goals if goal in touched]
            if goals:
                files.append(FileResult(report, goals))
        return files

    def _limits(self, engine: Engine, spent: float) -> Limits:
        """`spent` is each class's share of the time that compiling and running the project's tests took."""
        options, settings = self._options, engine.settings
        # Work alone limits a run that is meant to be repeatable, unless a time is asked for too.
        seconds = options.budget or (None if options.evaluations else settings.budget_seconds)
        if seconds:
            seconds = max(seconds - spent, seconds / 2)  # or a slow suite would leave nothing to solve in
        seed = settings.seed if options.seed is None else options.seed
        limits = Limits(seconds, options.evaluations, seed, proofs_only=options.command == "coverage")
        for feature in self._features:
            limits = feature.limits(limits)
        return limits

    def _worked(
        self, engine: Engine, file: FileResult, limits: Limits, title: str, solving: bool
    ) -> FileResult:
        """A class that fails keeps what was measured, and does not stop the others."""
        solving = solving and bool(file.report.missed(file.goals))
        if not (solving or self._features):
            return file
        try:
            with progress(title) as job:
                if solving and self._options.command == "generate":
                    report, generated = engine.generate(file.path, file.goals, limits, {}, job)
                    file = replace(file, report=report, generated=generated)
                elif solving:
                    file = replace(file, report=engine.solve(file.path, file.goals, limits, job))
                for feature in self._features:
                    file = feature.file(engine, file, limits, job)
            if file.generated and file.generated.edits and not self._options.dry_run:
                file.generated.save()
            return file
        except Exception as error:
            problem = as_message(error)
            self._problem("error", UserError(f"{shown(file.path)}: {problem.cause}", problem.remedy))
            return replace(file, generated=None)

    def _finish(self, file: FileResult) -> None:
        self._results.files.append(file)
        if self._text:
            self._text.file(file)
        if self._results.diff is None or not file.generated:
            return
        here = Path.cwd().resolve()
        base = here if self._text and file.generated.path.is_relative_to(here) else self._results.base
        diff = unified_diff(file.generated, base)
        self._results.diff += diff
        if self._text:
            # As bytes, for the diff to apply: the file's own encoding and line ends.
            sys.stdout.buffer.write(diff.encode(file.generated.encoding, "surrogateescape"))
            sys.stdout.buffer.flush()

    def _falls_short(self, tally: Tally) -> bool:
        return bool(self._options.fail_under and 100 * tally.covered < self._options.fail_under * tally.total)

    def _problem(self, level: Literal["error", "warning"], problem: UserError) -> None:
        self._results.problems.append((level, problem))
        complain(level, problem)
