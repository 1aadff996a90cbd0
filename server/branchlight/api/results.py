"""What a command found, before it is given any format."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from branchlight.api.display.marks import marked_goals
from branchlight.errors import UserError
from branchlight.pipeline.checking.results import CheckedTest
from branchlight.pipeline.comparing.results import Comparison
from branchlight.pipeline.generated import Generated
from branchlight.pipeline.mutation.states import tally
from branchlight.pipeline.report import Failure, Finding, Goal, Report, Tally
from branchlight.source.structure import Branch, Method

Level = Literal["error", "warning"]
Piece = str | tuple[str, str]
"""Text, or text with a style."""


@dataclass(frozen=True)
class Extra:
    """What a feature adds to the report of a file, or of the run."""

    lines: Sequence[Sequence[Piece]] = ()
    """For text: the pieces of each line."""
    json: Mapping[str, Any] = field(default_factory=dict)
    """Top-level fields. A file's are lists of objects, which are joined, and each object gains `file`."""
    warnings: Sequence[UserError] = ()
    unmet: bool = False
    """Of the run's: something that the command was to make hold does not, so the exit status is 1."""


@dataclass(frozen=True, eq=False)
class FileResult:
    report: Report
    goals: list[Goal]
    """Those that the targets name."""
    generated: Generated | None = None
    extras: tuple[Extra, ...] = ()
    failure: UserError | None = None

    def failing(self, failure: UserError) -> "FileResult":
        return replace(self, generated=None, failure=failure)

    def adding(self, extra: Extra) -> "FileResult":
        return replace(self, extras=(*self.extras, extra))

    @property
    def path(self) -> Path:
        return self.report.source.path

    @property
    def tally(self) -> Tally:
        return self.report.tally(self.goals)

    def marks(self) -> list[Goal]:
        chosen = set(self.goals)
        # Asked about a single line, the user wants its gaps even where another mark stands for them.
        marks = chosen
        if chosen.intersection(marked_goals(self.report)):
            # A mark that is not shown can stand for no other.
            states = {goal: state for goal, state in self.report.states.items() if goal in chosen}
            marks = set(marked_goals(replace(self.report, states=states)))
        return self.report.missed(goal for goal in self.goals if goal in marks)

    def gaps(self) -> list[Goal]:
        """The missed goals, less the methods for which their branches speak."""
        missed = self.report.missed
        return [
            goal for goal in missed(self.goals) if not (isinstance(goal, Method) and missed(goal.branches))
        ]

    def lines(self) -> dict[int, bool]:
        """Whether each line ran: of the file, or of the methods that the targets name."""
        report, source = self.report, self.report.source
        ran = {line: state != "uncovered" for line, state in report.lines.items()}
        for goal in self.goals:
            if isinstance(goal, Branch) and report.states[goal] != "excluded":
                # A catch clause holds no statement, but readers drop a branch whose line is not listed.
                ran.setdefault(goal.decision.line, report.states[goal] == "covered")
        if len(self.goals) < len(report.states):
            spans = {source.method_of(goal).span for goal in self.goals}
            line_of = source.text.line_of
            kept = {line for span in spans for line in range(line_of(span.start), line_of(span.end) + 1)}
            ran = {line: ran[line] for line in kept & ran.keys()}
        return dict(sorted(ran.items()))

    def findings(self) -> Iterator[Finding]:
        return iter(sorted(self.report.findings, key=lambda finding: finding.line))

    def test_for(self, goal: Goal) -> str | None:
        return self.generated.tests.get(goal) if self.generated else None

    def gains_test(self, goal: Goal) -> bool:
        test = self.test_for(goal) or ""
        return bool(self.generated and test.partition("#")[2] in self.generated.added)

    @property
    def branches_gained(self) -> int:
        """Of the missed ones, since a mutant's test takes covered branches too."""
        return sum(
            isinstance(goal, Branch) and self.gains_test(goal) for goal in self.report.missed(self.goals)
        )


@dataclass(frozen=True)
class Results:
    roots: Sequence[Path]
    files: Sequence[FileResult] = ()
    problems: Sequence[tuple[Level, UserError]] = ()
    diff: str | None = None
    """Of a dry run."""
    extras: Sequence[Extra] = ()
    failures: Sequence[Failure] = ()
    """Of the project's own tests."""
    written: Sequence[Generated] = ()
    comparisons: Sequence[Comparison] | None = None
    tests: Sequence[CheckedTest] | None = None
    shortfalls: Sequence[str] = ()
    """Why each threshold was missed."""
    unmet: bool = False
    """Something that the request was to make hold does not."""

    @property
    def mutants(self) -> dict[str, int] | None:
        """How many are in each state, if they were asked for."""
        lists = [x.json["mutants"] for file in self.files for x in file.extras if "mutants" in x.json]
        return tally(row["state"] for rows in lists for row in rows) if lists else None

    @property
    def base(self) -> Path:
        """What paths in reports start from: the project's root, or the folder that holds all the projects."""
        return Path(os.path.commonpath(self.roots))

    @cached_property
    def repository(self) -> Path | None:
        """The top of the git work tree that holds the projects."""
        return next((each for each in (self.base, *self.base.parents) if (each / ".git").exists()), None)

    @property
    def top(self) -> Path:
        """What paths start from in the reports for CI, whose readers know the repository and no project."""
        return self.repository or self.base

    @property
    def tally(self) -> Tally:
        return sum((file.tally for file in self.files), Tally())

    @property
    def failed(self) -> bool:
        return any(level == "error" for level, _ in self.problems)

    def name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.base)).as_posix()

    def name_from_top(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.top)).as_posix()
