"""`--format text`: one block for each file, printed as soon as that file is done."""

from collections.abc import Iterable
from typing import TextIO

from branchlight.cli.results import Extra, FileResult, Results
from branchlight.cli.terminal import Piece, say, shown
from branchlight.engine import wording
from branchlight.engine.marks import span_of
from branchlight.engine.report import Goal, Tally
from branchlight.source.model import Branch, Method

_INDENT = " " * 12


class TextReport:
    def __init__(self, command: str, dry_run: bool, stream: TextIO, extras_only: bool) -> None:
        self._extras_only = extras_only
        self._command = command
        self._wrote = "Would write" if dry_run else "Wrote"
        self._stream = stream

    def file(self, file: FileResult) -> None:
        if not self._extras_only:
            self._file(file)
        self._extras(file.extras)

    def total(self, results: Results) -> None:
        if not self._extras_only:
            self._total(results)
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
            for goal in file.gaps():
                self._explain(file, goal)
        else:
            self._tests(file)
        for finding in file.findings():
            self._say((f"  {finding.line:<9} ", "dim"), (f"{finding.kind}: ", "red"), finding.message)

    def _total(self, results: Results) -> None:
        tally = results.tally
        line = f"{wording.summary(tally).capitalize()}{_percent(tally)}"
        written = sum(len(file.generated.added) for file in results.files if file.generated)
        gained = sum(
            isinstance(goal, Branch) and file.gains_test(goal)
            for file in results.files
            for goal in file.report.missed(file.goals)  # a mutant's test takes covered branches too
        )
        if written:
            after = Tally(tally.covered + gained, tally.total)
            line = f"{self._wrote} {wording.count(written, 'test')}"
            if tally.total:
                line += f". Branches covered: {tally.covered}{_percent(tally)} before, "
                line += f"{after.covered}{_percent(after)} after, of {tally.total}"
        elif self._command == "generate":
            line = f"No new tests. {line}"
        self._say()
        self._say((f"{line}.", "bold"))

    def _marks(self, file: FileResult) -> None:
        for goal in file.marks():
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
                self._say(_INDENT, (f"{label + ':':<9}", "dim"), value)

    def _tests(self, file: FileResult) -> None:
        if (generated := file.generated) and generated.added:
            amount = wording.count(len(generated.added), "test")
            self._say((f"  {self._wrote} {amount}", "green"), f" to {shown(generated.path)}")
            for name in generated.added:
                self._say(f"    {name}")
        for goal in file.gaps():
            test, answer = file.test_for(goal), file.report.answers.get(goal)
            if test and not file.gains_test(goal):
                self._gap(file, goal)
                self._say(_INDENT, f"{test} was written for it already, but fails or is not run.")
            # Under the statement criterion, a branch that can be reached may want no test.
            elif not test and (file.failure or not answer or answer.reason):
                self._gap(file, goal)
                if answer and answer.reason and answer.verdict != "infeasible":
                    self._say(_INDENT, ("No test: ", "dim"), answer.reason)

    def _gap(self, file: FileResult, goal: Goal, note: str = "") -> None:
        line, column = file.report.source.text.position(span_of(goal).start, "utf-32")
        place = (f"  {f'{line + 1}:{column + 1}':<9} ", "dim")
        style = "magenta" if file.report.is_dead(goal) else "yellow"
        self._say(place, (wording.mark(file.report, goal), style), note)

    def _say(self, *pieces: Piece) -> None:
        say(*pieces, stream=self._stream)


def _percent(tally: Tally) -> str:
    # Rounded down, so that 100% means all.
    return f" ({100 * tally.covered // tally.total}%)" if tally.total else ""
