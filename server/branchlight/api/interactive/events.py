"""What the front end of a `ProjectSession` hears, on the event loop."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from branchlight.api.events import Notice, Problem, Verified
from branchlight.errors import UserError
from branchlight.jvm.build.state import DoesNotCompile
from branchlight.pipeline.report import Failure, Report


@dataclass(frozen=True, slots=True)
class Reported:
    """A file has been measured, or more of it solved."""

    report: Report
    outdated: bool
    """A file changed on disk meanwhile."""


@dataclass(frozen=True, slots=True)
class Unsolvable:
    """Solving that nobody asked for has failed. It is tried again once the file has a new report."""

    path: Path
    reason: str


@dataclass(frozen=True, slots=True)
class Compared:
    """`Comparisons.of` has a new answer."""


@dataclass(frozen=True, slots=True)
class ProjectProblem:
    error: UserError
    level: Literal["error", "warning", "note"] = "error"
    lasting: bool = True
    """It keeps coverage from being known, and no problem before it has the same place."""

    @property
    def place(self) -> tuple[Path, int] | None:
        """The file and line of a compile error."""
        return self.error.place if isinstance(self.error, DoesNotCompile) else None


@dataclass(frozen=True, slots=True)
class TestsRan:
    """It follows the reports of a measurement, and replaces the last one."""

    ignored: Sequence[Path]
    """The open files that have no coverage, such as tests."""
    failures: Mapping[Path, Sequence[Failure]]
    problems: Sequence[ProjectProblem]


ProjectEvent = Reported | Unsolvable | Compared | TestsRan | Verified | Notice | Problem
