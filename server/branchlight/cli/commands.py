"""`coverage`, `explain` and `generate`: measure, then work through the files one by one."""

import sys
import time
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Literal

from branchlight.cli.diff import unified_diff
from branchlight.cli.json_report import as_json
from branchlight.cli.results import FileResult, Results
from branchlight.cli.targets import Target, parse_target, select
from branchlight.cli.terminal import complain, progress, shown
from branchlight.cli.text_report import TextReport
from branchlight.engine.engine import Engine, Limits
from branchlight.engine.faults import as_message
from branchlight.errors import UserError
from branchlight.project.discover import find_root
from branchlight.project.settings import load_settings


def analyse(options: Namespace) -> int:
    if options.model is not None or options.model_url is not None:
        raise UserError(
            "This version of Branchlight cannot use a language model.",
            "Leave out --model and --model-url: Z3 and the search need neither.",
        )
    projects: dict[Path, list[Target]] = {}
    for target in [parse_target(word) for word in options.targets or ["."]]:
        projects.setdefault(
            find_root(target.path if target.path.is_dir() else target.path.parent), []
        ).append(target)
    return _Command(options, Results(list(projects))).run(projects)


class _Command:
    def __init__(self, options: Namespace, results: Results) -> None:
        self._options = options
        self._results = results
        self._dry_run: bool = getattr(options, "dry_run", False)
        results.diff = "" if self._dry_run else None
        # A dry run's stdout holds the diff alone, so that it can be piped.
        stream = sys.stderr if self._dry_run else sys.stdout
        self._text = TextReport(options.command, self._dry_run, stream) if options.format == "text" else None

    def run(self, projects: dict[Path, list[Target]]) -> int:
        for root, targets in projects.items():
            try:
                with closing(Engine(root)) as engine:
                    self._project(engine, targets)
            except BrokenPipeError:
                raise
            except Exception as error:
                self._problem("error", as_message(error))
        if self._text and self._results.files:
            self._text.total(self._results)
        elif self._options.format == "json":
            print(as_json(self._results))
        return 2 if any(level == "error" for level, _ in self._results.problems) else 0

    def _project(self, engine: Engine, targets: list[Target]) -> None:
        lines: dict[Path, list[int | None]] = {}
        with progress("Reading the build") as job:
            engine.load(load_settings(engine.root), job)
        for target in targets:
            try:
                for path in engine.sources_in(target.path):
                    lines.setdefault(path, []).append(target.line)
            except UserError as error:
                self._problem("error", error)
        if not lines:
            return
        if self._options.command == "generate":
            engine.require_framework(lines)
        start = time.monotonic()
        with progress("Measuring coverage") as job:
            measured = engine.measure(list(lines), job, again=self._options.rerun)
        limits = self._limits(engine, (time.monotonic() - start) / len(lines))
        for problem in measured.warnings + (measured.notes if self._options.command == "coverage" else []):
            self._problem("warning", problem)
        for problem in measured.errors:
            self._problem("error", problem)
        for number, (path, report) in enumerate(measured.reports.items(), 1):
            try:
                file = FileResult(report, select(report, lines[path]))
            except UserError as error:
                self._problem("error", error)
                continue
            if file.goals or len(lines) == 1:
                place = f" ({number} of {len(lines)})" if len(lines) > 1 else ""
                self._finish(self._solved(engine, file, limits, path.stem + place))
                engine.release(path)

    def _limits(self, engine: Engine, spent: float) -> Limits:
        """`spent` is each class's share of the time that compiling and running the project's tests took."""
        options, settings = self._options, engine.settings
        # Work alone limits a run that is meant to be repeatable, unless a time is asked for too.
        seconds = options.budget or (None if options.evaluations else settings.budget_seconds)
        if seconds:
            seconds = max(
                seconds - spent, seconds / 2
            )  # or a slow test suite would leave nothing to solve in
        return Limits(seconds, options.evaluations, settings.seed if options.seed is None else options.seed)

    def _solved(self, engine: Engine, file: FileResult, limits: Limits, title: str) -> FileResult:
        """A class that fails keeps what was measured, and does not stop the others."""
        if self._options.command == "coverage" or not file.report.missed(file.goals):
            return file
        try:
            with progress(title) as job:
                if self._options.command == "explain":
                    return replace(file, report=engine.solve(file.path, file.goals, limits, job))
                report, generated = engine.generate(file.path, file.goals, limits, {}, job)
            file = replace(file, report=report)
            if generated and generated.edits and not self._dry_run:
                generated.save()
            return replace(file, generated=generated)
        except Exception as error:
            problem = as_message(error)
            self._problem("error", UserError(f"{shown(file.path)}: {problem.cause}", problem.remedy))
            return file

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

    def _problem(self, level: Literal["error", "warning"], problem: UserError) -> None:
        self._results.problems.append((level, problem))
        complain(level, problem)
