"""Whether a failing test still goes the way that it was written for."""

from dataclasses import replace
from itertools import product

from branchlight.pipeline import wording
from branchlight.pipeline.paths.steps import Steps, departure
from branchlight.pipeline.report import Report
from branchlight.source.structure import Branch
from branchlight.write.comment import squeeze
from branchlight.write.english.conditions import Conditions
from branchlight.write.english.phrases import say_branch
from branchlight.write.merge.testfile import GeneratedTest
from branchlight.write.review.acts import Act


class Departures:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._steps = Steps(report.source)

    def __call__(self, test: GeneratedTest, act: Act, row: str | None) -> str | None:
        """How the run has left its path. `row` is a row's comment: a path, or a branch in words."""
        if row is None:
            return self._from_path(test, act)
        if self._is_said(row, act):
            return None
        if ": " in row or row == "no decisions":
            whole = f"{row.rpartition(';')[0]}; ..." if row.endswith("...") else row
            return self._from_path(replace(test, comment=replace(test.comment, path=whole)), act)
        return f"the row for `{row}` takes no such branch"

    def _from_path(self, test: GeneratedTest, act: Act) -> str | None:
        report = replace(self._report, tests=dict.fromkeys(act.taken, (test.name,)))
        if how := departure(self._steps, test, test.name, report):
            return how
        named = {branch for step in self._steps.of(test) for reading in step.readings for branch in reading}
        decisions = {branch.decision for branch in named}
        complete = "..." not in map(str.strip, test.comment.path.split(";"))
        new: list[Branch] = [
            branch for branch in act.taken - act.arranged - named if complete or branch.decision in decisions
        ]
        return f"now {wording.event(min(new, key=lambda branch: (branch.span, branch.key)))}" if new else None

    def _is_said(self, row: str, act: Act) -> bool:
        ways = product((say_branch, Conditions(self._report.source).say), act.taken, (False, True))
        said = {_essence(say(branch, nan).prose) for say, branch, nan in ways}
        start = _essence(row.removesuffix("..."))
        return any(each.startswith(start) for each in said) if row.endswith("...") else start in said


def _essence(words: str) -> str:
    """Saved rows say both "a URI" and "an URI"."""
    return squeeze(words.replace(" an ", " a "))
