"""How a flag, or a command that works file by file, joins a run from a file of its own."""

from argparse import Namespace
from collections.abc import Callable
from importlib import import_module
from typing import Any

from branchlight.cli.results import Extra, FileResult, Results
from branchlight.engine.engine import Engine, Limits
from branchlight.job import Job
from branchlight.project.settings import Settings


class Feature:
    """Every step does nothing until it is overridden. Any of them may raise `UserError`.

    Under `--jobs` each process has its own instance, so `total` should count from the files' extras.
    """

    alone = False
    """It takes the place of the usual solving, and of the usual text for each file and for the total."""

    def __init__(self, options: Namespace) -> None:
        self.options = options

    def settings(self) -> dict[str, Any]:
        """To lay over the project's own, named as users name them. None leaves one as it is."""
        return {}

    def loaded(self, engine: Engine) -> None:
        """Once for each project, when its build and settings have been read."""

    def idle(self, settings: Settings) -> bool:
        """Whether it has nothing to do for this project's files."""
        return False

    def limits(self, limits: Limits) -> Limits:
        return limits

    def file(self, engine: Engine, file: FileResult, limits: Limits, job: Job) -> FileResult:
        """After the usual solving. What it leaves in `generated` is then saved, or shown as a diff."""
        return file

    def total(self, results: Results) -> Extra | None:
        """Once, after the last file."""
        return None


def _asks_for_paths(options: Namespace) -> bool:
    return options.command == "explain" and (options.table or options.paths or options.follow is not None)


_WANTED: dict[str, Callable[[Namespace], object]] = {
    "paths.Paths": _asks_for_paths,
    "mutants.Criterion": lambda options: "criterion" in options and not _asks_for_paths(options),
    "refresh.Refresh": lambda options: options.command == "refresh",
    "model.Model": lambda options: options.model,
}
"""By module and class. A feature is imported only for the runs that want it, to start quickly."""


def features_of(options: Namespace) -> list[Feature]:
    names = [name.rpartition(".") for name, wanted in _WANTED.items() if wanted(options)]
    return [getattr(import_module(f"branchlight.cli.{module}"), name)(options) for module, _, name in names]
