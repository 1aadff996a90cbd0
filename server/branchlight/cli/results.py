"""What a command found, before it is given any format."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from branchlight.engine.generated import Generated
from branchlight.engine.report import Finding, Goal, Report, Tally
from branchlight.errors import UserError


@dataclass(frozen=True)
class FileResult:
    report: Report
    goals: list[Goal]
    """Those that the targets name."""
    generated: Generated | None = None

    @property
    def path(self) -> Path:
        return self.report.source.path

    @property
    def tally(self) -> Tally:
        return self.report.tally(self.goals)

    def findings(self) -> Iterator[Finding]:
        return iter(sorted(self.report.findings, key=lambda finding: finding.line))

    def new_test_for(self, goal: Goal) -> str | None:
        return self.generated.tests.get(goal) if self.generated else None


@dataclass
class Results:
    roots: list[Path]
    files: list[FileResult] = field(default_factory=list)
    problems: list[tuple[Literal["error", "warning"], UserError]] = field(default_factory=list)
    diff: str | None = None

    @property
    def base(self) -> Path:
        """What paths in reports start from: the project's root, or the folder that holds all the projects."""
        return Path(os.path.commonpath(self.roots))

    @property
    def tally(self) -> Tally:
        return sum((file.tally for file in self.files), Tally())

    def name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.base)).as_posix()
