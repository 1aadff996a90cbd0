"""A generated test's @Path, read against the code as it is now."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from branchlight.pipeline import wording
from branchlight.pipeline.report import Goal, Report
from branchlight.source.structure import Branch, Decision, SourceFile
from branchlight.write.comment import squeeze
from branchlight.write.english.path_text import CONDITION_LIMITS, condition_text
from branchlight.write.english.words import shorten
from branchlight.write.merge.testfile import GeneratedTest

# As version 1 of the comment writes an outcome, less the spaces.
_LONGEST_OUTCOME = 60
_COUNT = r"(?:twice|\d+times|manytimes)?"


@dataclass(frozen=True, slots=True)
class Step:
    text: str
    """As the comment has it."""
    readings: tuple[tuple[Branch, ...], ...]
    """The branches that it names, for each decision with that text. The code may have none now."""


class Steps:
    """Reads paths against one file."""

    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self._decisions = [
            (f"{squeeze(text)}:", each)
            for each in source.decisions
            for text in dict.fromkeys(condition_text(each, limit) for limit in CONDITION_LIMITS)
        ]

    def of(self, test: GeneratedTest) -> Iterator[Step]:
        """A condition may hold `;` and `:`, and formatters move spaces, so the code leads the reading."""
        path = test.comment.path
        places = [at for at, character in enumerate(path) if not character.isspace()]
        squeezed = "".join(path.split())
        start = 0
        while start < len(squeezed):
            known = [
                reading
                for head, decision in self._decisions
                if squeezed.startswith(head, start)
                and (reading := _outcomes(decision, squeezed, start + len(head)))
            ]
            end = max((end for end, _ in known), default=(squeezed + ";").index(";", start))
            text = path[places[start] : places[end - 1] + 1] if end > start else ""
            if known or ": " in text:
                yield Step(text, tuple(branches for its_end, branches in known if its_end == end))
            start = end + 1

    def goal_of(self, test: GeneratedTest, name: str | None, report: Report | None) -> Goal | None:
        """What the test is there for: its last branch of its own, or its last, or its method."""
        takers = report.tests if report else {}

        def likelihood(branches: tuple[Branch, ...]) -> tuple[bool, bool]:
            called = f"{self._source.method_of(branches[0]).name}(" in test.source
            return name in takers.get(branches[0], ()), called

        path = [
            branch for step in self.of(test) if step.readings for branch in max(step.readings, key=likelihood)
        ]
        if path:
            return ([branch for branch in path if takers.get(branch) == (name,)] or path)[-1]
        act = test.source.rpartition("// Act")[2]
        called = [
            method for method in self._source.methods if re.search(rf"\b{re.escape(method.name)}\(", act)
        ]
        return min(called, key=lambda method: act.index(f"{method.name}("), default=None)


def departure(steps: Steps, test: GeneratedTest, name: str | None, report: Report) -> str | None:
    """How the test has left its path. `name` is its name in the report, if that knows of a run of it."""
    for step in steps.of(test):
        if not step.readings:
            return f"{report.source.path.name} no longer has the step `{step.text}`"
        if name and all(any(_misses(report, name, each) for each in reading) for reading in step.readings):
            instead = [
                branch
                for reading in step.readings
                for branch in reading[0].decision.branches
                if name in report.tests.get(branch, ()) and branch not in reading
            ]
            if instead:
                return f"now {wording.event(instead[0])}"
            return f"it does not get to `{step.text}`"
    return None


def _misses(report: Report, name: str, branch: Branch) -> bool:
    # A class is initialised in whichever test comes first.
    once = report.source.method_of(branch).kind in ("initializer", "field")
    measured = report.states.get(branch) in ("covered", "missed")
    return measured and not once and name not in report.tests.get(branch, ())


def _outcomes(decision: Decision, squeezed: str, start: int) -> tuple[int, tuple[Branch, ...]] | None:
    """Where a list of this decision's outcomes that starts there ends, and their branches."""
    by_text = {squeeze(shorten(branch.outcome, _LONGEST_OUTCOME)): branch for branch in decision.branches}
    one = "|".join(map(re.escape, sorted(by_text, key=len, reverse=True)))
    found = re.compile(rf"(?:(?:{one}){_COUNT}(?:,then|and)?)+(?=;|$)").match(squeezed, start)
    if not found:
        return None
    return found.end(), tuple(dict.fromkeys(by_text[text] for text in re.findall(one, found[0])))
