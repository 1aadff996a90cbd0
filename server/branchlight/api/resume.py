"""The classes that a run has finished, kept in the cache folder until the run is complete."""

import contextlib
import logging
import pickle
import shutil
import time
from collections.abc import Iterable
from pathlib import Path

import branchlight
from branchlight.api.requests import Request
from branchlight.api.results import FileResult
from branchlight.folders import cache_folder
from branchlight.job import Job
from branchlight.jvm.build.store import digest
from branchlight.pipeline.engine import Engine
from branchlight.project.discover import load_project
from branchlight.project.storage import write_atomically

log = logging.getLogger(__name__)

_VERSION = 1
_KEPT_SECONDS = 30 * 24 * 3600
_IRRELEVANT = ("patch_from", "previews", "jobs", "rerun", "targets")
"""Options that change nothing in what a class gives. Of the targets, each class's goals are compared."""


class Finished:
    """One file for each class. Runs with the same code, libraries, settings and options share them."""

    def __init__(self, engine: Engine, request: Request) -> None:
        self._writes = request.command == "generate" and not request.dry_run
        runs = cache_folder() / "runs"
        _forget_old(runs)
        self._folder = runs / _fingerprint(engine, request, with_tests=not self._writes)
        self._paths: set[Path] = set()

    def find(self, file: FileResult) -> FileResult | None:
        """What an earlier run made of this file, if that still holds."""
        self._paths.add(path := self._path(file))
        try:
            header, _, body = path.read_bytes().partition(b"\n")
        except OSError:
            return None
        if header != _header(body):
            return None
        earlier: FileResult = pickle.loads(body)
        return earlier if earlier.goals == file.goals and self._holds(earlier, file) else None

    def add(self, file: FileResult) -> None:
        self._paths.add(path := self._path(file))
        body = pickle.dumps(file)
        try:
            write_atomically(path, _header(body) + b"\n" + body)
        except OSError as error:
            log.warning("%s could not be recorded as finished: %s", file.path, error)

    def forget(self) -> None:
        """Only this run's classes: another may be at work on other targets."""
        with contextlib.suppress(OSError):
            for path in self._paths:
                path.unlink(missing_ok=True)
            self._folder.rmdir()

    def _holds(self, earlier: FileResult, now: FileResult) -> bool:
        if not self._writes:
            return earlier.report.states == now.report.states
        generated = earlier.generated
        # The tests that the run has written cover more, so only a loss counts.
        lost = set(now.report.missed(now.goals)) - set(earlier.report.missed(earlier.goals))
        return not lost and (not generated or not generated.edits or generated.is_saved())

    def _path(self, file: FileResult) -> Path:
        return self._folder / digest(str(file.path))


def _header(body: bytes) -> bytes:
    return f"branchlight finished class, version {_VERSION}, checksum {digest(body)}".encode()


def _fingerprint(engine: Engine, request: Request, with_tests: bool) -> str:
    """A verdict may rest on any source. And what is pickled suits only the code that pickled it."""
    project = load_project(engine.root, engine.settings, Job())
    modules = [(module.root, module.test_classpath, module.level_arguments) for module in project.modules]
    folders = [folder for module in project.modules for folder in module.main_sources]
    folders += [folder for module in project.modules for folder in module.test_sources if with_tests]
    chosen = sorted((name, repr(value)) for name, value in vars(request).items() if name not in _IRRELEVANT)
    code = _contents([Path(branchlight.__file__).parent], "*.py"), _contents(folders, "*.java")
    resources = [
        folder
        for module in project.modules
        for folder in module.main_resources
        if not module.root.is_relative_to(folder)
    ]
    return digest(repr((project.jdk, modules, engine.settings, chosen, code, _contents(resources, "*"))))


def _contents(folders: Iterable[Path], pattern: str) -> list[str]:
    paths = sorted(path for folder in folders for path in folder.rglob(pattern) if path.is_file())
    return [digest(path.read_bytes()) for path in paths]


def _forget_old(runs: Path) -> None:
    for folder in runs.glob("*"):
        with contextlib.suppress(OSError):
            if folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(folder)
