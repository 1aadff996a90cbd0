"""The files that verified tests rest on, so that a change is noticed before the tests are delivered."""

import contextlib
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from branchlight.errors import UserError
from branchlight.jvm.build.files import Scanner, stamp_of
from branchlight.jvm.build.store import digest
from branchlight.jvm.snapshot import Snapshot, libraries_of
from branchlight.pipeline.generated import Generated
from branchlight.project.gradle.ask import BUILD_FILES, SETTINGS_FILES
from branchlight.project.modules import Module, Project
from branchlight.project.settings import PROJECT_FILE
from branchlight.source.files import read_text

Digests = dict[str, str]
"""By path."""


class Basis:
    """Of one module. Make it before the module is measured, and call `measured` afterwards.

    Every main source counts, since reflection and injection hide which ones a class uses.
    """

    def __init__(self, project: Project, module: Module) -> None:
        main, tests = (module, *module.dependencies), (module, *module.test_dependencies)
        self._module = module
        self._build_files = build_files_of(project)
        self._test_folders = tuple(f"{folder}{os.sep}" for each in main for folder in each.test_sources)
        self._sources = Scanner([folder for each in main for folder in each.main_sources], ".java")
        self._tests = Scanner([folder for each in tests for folder in each.test_sources], ".java")
        self._resources = _scanner_of((each, each.main_resources) for each in main)
        self._test_resources = _scanner_of((each, each.test_resources) for each in tests)
        self._main_then = self._main_now()
        self._tests_then = _digests(self._tests)
        self._test_resources_then = _resources(self._test_resources)
        self._written_by_tests: set[str] = set()

    def measured(self, snapshot: Snapshot) -> None:
        compiled = (item for each in snapshot.compiled for item in each.state.entries.items())
        # A file may have changed and changed back, so what javac read has the last word.
        self._main_then |= {path: entry.digest for path, entry in compiled if path in self._main_then}
        # Some tests write among their resources, and would otherwise never leave the basis as it was.
        self._written_by_tests = _differing(self._test_resources_then, _resources(self._test_resources))

    def changed(self, generated: Generated | None) -> list[Path]:
        """What is no longer as it was. Of the test sources, only those that the generated file uses count."""
        paths = _differing(self._main_then, self._main_now())
        resources = _differing(self._test_resources_then, _resources(self._test_resources))
        paths |= resources - self._written_by_tests
        if generated:
            now = _digests(self._tests)
            if tests := _differing(self._tests_then, now) - {str(generated.path)}:
                paths |= tests & self._used_by(generated, now.keys() | tests)
        return sorted(map(Path, paths))

    def _main_now(self) -> Digests:
        sources = _digests(self._sources).items()
        found = {path: content for path, content in sources if not path.startswith(self._test_folders)}
        found |= _resources(self._resources)
        found |= {str(jar): stamp_of(jar) for jar in libraries_of(self._module)}
        for path in self._build_files:
            with contextlib.suppress(OSError):
                found[str(path)] = digest(path.read_bytes())
        return found

    def _used_by(self, generated: Generated, tests: Iterable[str]) -> set[str]:
        """The test sources that it names, such as a base class, and those that they name."""
        unused = {path: Path(path).stem for path in tests if path != str(generated.path)}
        used: set[str] = set()
        texts = [generated.after.content]
        while texts:
            words = set(re.findall(r"[\w$]+", texts.pop()))
            for path in [path for path, name in unused.items() if name in words]:
                del unused[path]
                used.add(path)
                with contextlib.suppress(UserError):  # a deleted file names no other
                    texts.append(read_text(Path(path), generated.encoding).content)
        return used


def build_files_of(project: Project) -> list[Path]:
    """Most of them do not exist."""
    roots = {project.root, *(module.root for module in project.modules)}
    return [
        root / name for root in roots for name in ("pom.xml", PROJECT_FILE, *BUILD_FILES, *SETTINGS_FILES)
    ]


def overtaken(changed: Sequence[Path], generated: Generated) -> UserError:
    return UserError(
        f"{names_of(changed)} has changed meanwhile, so {generated.path.name} was left alone.",
        "Ask again, to have its tests verified against the code as it is now.",
    )


def names_of(changed: Sequence[Path]) -> str:
    return changed[0].name + (f" and {len(changed) - 1} more" if changed[1:] else "")


def _scanner_of(resources: Iterable[tuple[Module, Sequence[Path]]]) -> Scanner:
    """A resource folder that holds the whole module holds the build's output too, and is left out."""
    return Scanner([f for module, folders in resources for f in folders if not module.root.is_relative_to(f)])


def _digests(scanner: Scanner) -> Digests:
    return {path: content for path, (_, content) in scanner.scan().items()}


def _resources(scanner: Scanner) -> Digests:
    """Without sources, and without the drafts and backups that editors keep beside a file."""
    found = _digests(scanner).items()
    return {p: content for p, content in found if not p.endswith((".java", "~")) and Path(p).name[0] != "."}


def _differing(then: Mapping[str, str], now: Mapping[str, str]) -> set[str]:
    return {path for path, _ in then.items() ^ now.items()}
