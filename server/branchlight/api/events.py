"""What a front end hears while a request runs, and how it stops one."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from branchlight.api.results import FileResult, Level
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.pipeline.faults import as_message
from branchlight.pipeline.generated import Generated


@dataclass(frozen=True, slots=True)
class StepStarted:
    title: str


@dataclass(frozen=True, slots=True)
class Progress:
    """Within the step that has started."""

    message: str
    fraction: float | None


@dataclass(frozen=True, slots=True)
class StepEnded:
    pass


@dataclass(frozen=True, slots=True)
class Notice:
    """Neither a result nor a problem: that an interrupted run is resumed, for one."""

    text: str


@dataclass(frozen=True, slots=True)
class Problem:
    level: Level
    error: UserError


@dataclass(frozen=True, slots=True)
class Measured:
    """These files of one project are about to be worked on."""

    files: tuple[FileResult, ...]


@dataclass(frozen=True, slots=True)
class Verified:
    """All the tests that are ready while solving goes on. The finished ones may differ."""

    tests: Generated


@dataclass(frozen=True, slots=True)
class FileDone:
    """Its tests are saved by now or, in a dry run, they are in `patch`."""

    file: FileResult
    patch: str


Event = StepStarted | Progress | StepEnded | Notice | Problem | Measured | Verified | FileDone


class Call:
    """One run of a request. Only `job` is for the front end, which may stop or cancel it from any thread."""

    def __init__(self, on_event: Callable[[Event], None] = lambda _: None) -> None:
        self.emit = on_event
        self.job = Job(lambda message, fraction: on_event(Progress(message, fraction)))
        self._problems: dict[str, tuple[Level, UserError]] = {}

    @contextlib.contextmanager
    def step(self, title: str) -> Iterator[Job]:
        self.job.check()
        self.emit(StepStarted(title))
        try:
            yield self.job
        finally:
            self.emit(StepEnded())

    def problem(self, level: Level, error: UserError) -> None:
        """Each is told once."""
        if str(error) not in self._problems:
            self._problems[str(error)] = level, error
            self.emit(Problem(level, error))

    @property
    def problems(self) -> tuple[tuple[Level, UserError], ...]:
        return tuple(self._problems.values())

    @contextlib.contextmanager
    def isolated(self) -> Iterator[None]:
        """A failure in here becomes an error of the result, and the rest of the request goes on."""
        try:
            yield
        except BrokenPipeError:  # the front end's reader has gone
            raise
        except Exception as error:
            self.job.check()
            self.problem("error", as_message(error))
