"""`--format text`: one block for each file, printed as soon as that file is done."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TextIO

from branchlight.api.display.marks import span_of
from branchlight.api.results import Extra, FileResult, Piece, Results
from branchlight.api.targets import shown
from branchlight.cli.overview import is_long, overview
from branchlight.cli.terminal import say
from branchlight.pipeline import wording
from branchlight.pipeline.report import Goal, Tally
from branchlight.source.structure import Method

_INDENT = " " * 12
_MOST_PER_METHOD = 40
"""Of a method with more gaps than this, only the first `_FOLDED` are listed."""
_MOST_TESTS = 100
_FOLDED = 10
_LONGEST_VALUE = 2000


class TextReport:
    def __init__(self, command: str, dry_run: bool, stream: TextIO, extras_only: bool) -> None:
        self._extras_only = extras_only
        self._command = command
        self._wrote = "Would write" if dry_run else "Wrote"
        self._stream = stream
        self._brief = False

    def expect(self, files: Sequence[FileResult]) -> None:
        """These are about to be reported."""
        self._brief |= self._command == "coverage" and is_long(files)

    def file(self, file: FileResult) -> None:
        if self._brief and not (file.extras or file.report.findings):
            return
        if not self._extras_only:
            self._file(file)
        self._extras(file.extras)

    def total(self, results: Results) -> None:
        if not self._extras_only:
            self._total(results)
        if self._brief:
            for line in overview(results.files):
                self._say(*line)
        self._extras(results.extras)

    def _extras(self, extras: Iterable[Extra]) -> None:
        for extra in extras:
            for line in extra.lines:
                self._say(*line)

    def _file(self, file: FileResult) -> None:
        self._say((shown(file.path), "bold"), f": {wording.summary(file.tally)}")
        if self._command == "coverage":
            self._marks(file)
        elif self._command == "explain":
            for goal in self._folded(file, file.gaps()):
                self._explain(file, goal)
        else:
            self._tests(file)
        for finding in file.findings():
            self._say((f"  {finding.line:<9} ", "dim"), (f"{finding.kind}: ", "red"), finding.message)

    def _total(self, results: Results) -> None:
        tally = results.tally
        line = f"{wording.summary(tally).capitalize()}{_percent(tally)}"
        written = sum(len(file.generated.added) for file in results.files if file.generated)
        gained = sum(file.branches_gained for file in results.files)
        if written:
            after = replace(tally, covered=tally.covered + gained)
            line = f"{self._wrote} {wording.count(written, 'test')}"
            if tally.possible:
                line += f". Branches covered: {tally.covered}{_percent(tally)} before, "
                line += f"{after.covered}{_percent(after)} after, of {tally.possible}"
        elif self._command == "generate":
            line = f"No new tests. {line}"
        if not self._brief:
            self._say()
        self._say((f"{line}.", "bold"))

    def _marks(self, file: FileResult) -> None:
        for goal in self._folded(file, file.marks()):
            hidden = file.report.tally(goal.branches).total if isinstance(goal, Method) else 0
            self._gap(file, goal, f" ({wording.count(hidden, 'branch')})" if hidden else "")

    def _explain(self, file: FileResult, goal: Goal) -> None:
        self._gap(file, goal)
        answer = file.report.answers.get(goal)
        if not answer or answer.verdict == "infeasible":
            return
        rows = {"Path": answer.path, "Inputs": answer.inputs, "Then": answer.outcome}
        rows["Unknown" if answer.verdict == "unknown" else "No test"] = answer.reason
        for label, value in rows.items():
            if value:
                self._say(_INDENT, (f"{label + ':':<9}", "dim"), _shortened(value))

    def _tests(self, file: FileResult) -> None:
        if (generated := file.generated) and generated.added:
            amount = wording.count(len(generated.added), "test")
            self._say((f"  {self._wrote} {amount}", "green"), f" to {shown(generated.path)}")
            names = list(generated.added)
            for name in names[:_FOLDED] if len(names) > _MOST_TESTS else names:
                self._say(f"    {name}")
            if len(names) > _MOST_TESTS:
                self._say((f"    and {len(names) - _FOLDED} more", "dim"))
        for goal in self._folded(file, [goal for goal in file.gaps() if _is_left(file, goal)]):
            test, answer = file.test_for(goal), file.report.answers.get(goal)
            self._gap(file, goal)
            if goal in file.report.failing:
                self._say(_INDENT, ("No test: ", "dim"), "mend that test or the code first.")
            elif test:
                self._say(_INDENT, f"{test} was written for it already, but fails or is not run.")
            elif answer and answer.reason and answer.verdict != "infeasible":
                self._say(_INDENT, ("No test: ", "dim"), _shortened(answer.reason))

    def _folded(self, file: FileResult, goals: Iterable[Goal]) -> Iterator[Goal]:
        """Says how many it leaves out, once the caller has dealt with those before them."""
        for method, group in groupby(goals, file.report.source.method_of):
            gaps = list(group)
            yield from gaps[:_FOLDED] if len(gaps) > _MOST_PER_METHOD else gaps
            if len(gaps) > _MOST_PER_METHOD:
                more = f"{len(gaps) - _FOLDED} more gaps in {wording.method_name(method)}"
                self._say(_INDENT, (f"And {more}. --format json lists them all.", "dim"))

    def _gap(self, file: FileResult, goal: Goal, note: str = "") -> None:
        line, column = file.report.source.text.position(span_of(goal).start, "utf-32")
        place = (f"  {f'{line + 1}:{column + 1}':<9} ", "dim")
        style = "magenta" if file.report.is_dead(goal) else "yellow"
        self._say(place, (_shortened(wording.mark(file.report, goal)), style), note)

    def _say(self, *pieces: Piece) -> None:
        say(*pieces, stream=self._stream)


def _percent(tally: Tally) -> str:
    if not tally.total:
        return ""
    return f" ({'at least ' * bool(tally.unmeasured)}{wording.percent(tally)})"


def _is_left(file: FileResult, goal: Goal) -> bool:
    """Under the statement criterion, a branch that can be reached may want no test."""
    if file.test_for(goal):
        return not file.gains_test(goal)
    answer = file.report.answers.get(goal)
    return bool(file.failure or not answer or answer.reason)


def _shortened(value: str) -> str:
    """Its end is kept, as that of a path is the branch itself."""
    half = _LONGEST_VALUE // 2
    return value if len(value) <= _LONGEST_VALUE else f"{value[:half]} ... {value[-half:]}"
