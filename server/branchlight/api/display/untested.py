"""What a file's tests miss, most valuable first."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from branchlight.api.display.marks import marked_goals
from branchlight.pipeline.report import Goal, Report
from branchlight.source.paths import guards
from branchlight.source.structure import Branch, Method


@dataclass(frozen=True, slots=True)
class Gap:
    branch: Branch
    behind: int
    """How many other missed branches lie behind this one."""


@dataclass(frozen=True, slots=True)
class Untested:
    method: Method
    branches: int
    lines: int
    """Both count what tests could still gain."""
    gaps: tuple[Gap, ...]
    """Its marked branches, the one that opens up most first. A method that no test calls has none."""

    @property
    def value(self) -> int:
        """A branch is logic that may be wrong, so it counts for more than a line."""
        return 2 * self.branches + self.lines


def untested(report: Report, goals: Iterable[Goal] | None = None) -> list[Untested]:
    """Dead code is left out, as no test can gain it."""
    marked = set(marked_goals(report))
    chosen = set(report.missed(goals))
    text = report.source.text
    found = []
    for method in report.source.methods:
        missed = [goal for goal in report.goals_of(method) if goal in chosen and not report.is_dead(goal)]
        if not missed or report.is_dead(method):
            continue
        branches = [goal for goal in missed if isinstance(goal, Branch)]
        before = Counter(guard for branch in branches for guard in guards(method, branch))
        gaps = [Gap(branch, before[branch]) for branch in branches if branch in marked]
        own_lines = range(text.line_of(method.span.start), text.line_of(method.span.end) + 1)
        lines = sum(report.lines.get(line) == "uncovered" for line in own_lines)
        found.append(Untested(method, len(branches), lines, tuple(sorted(gaps, key=lambda gap: -gap.behind))))
    return sorted(found, key=lambda each: -each.value)
