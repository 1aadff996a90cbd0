"""What a project's files are to its build and to each other."""

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from branchlight.coverage.jacoco_xml import places_of
from branchlight.jvm.build.files import walk
from branchlight.pipeline.basis import build_files_of
from branchlight.pipeline.engine import is_main_source
from branchlight.project.discover import BUILD_FILE_GLOBS, find_root
from branchlight.project.modules import Module, Project
from branchlight.project.settings import Settings
from branchlight.source.files import read_text
from branchlight.source.text import Text

WATCHED_GLOBS = ("**/*.java", "**/src/*/resources/**", "**/jacoco*.xml", *BUILD_FILE_GLOBS)

Stamps = dict[str, tuple[int, int]]
"""Each file's time and size."""

_TEST_AFFIXES = (
    r"(.+?)(?:Unit|Branch)Test(?:s|Case)?",
    r"(.+)Tests?",
    r"(.+)TestCase",
    r"Test(.+)",
    r"Concrete(.+)Test(?:s|Case)?",
)


@dataclass(frozen=True)
class Layout:
    """As the build was last read. Until then it has no modules."""

    root: Path
    _build: Project | None = None
    _settings: Settings = field(default_factory=Settings)

    @staticmethod
    def around(folder: Path) -> "Layout":
        """Raises `UserError` for a folder in no project."""
        return Layout(find_root(folder))

    @property
    def is_read(self) -> bool:
        return self._build is not None

    def may_be_main(self, path: Path) -> bool:
        """True also of a file in no module, since the build may have gained one since it was read."""
        return not (module := self._module_of(path)) or is_main_source(module, path)

    def is_test(self, path: Path) -> bool:
        return bool((module := self._module_of(path)) and module.is_test(path.parent))

    def depends_on(self, path: Path) -> bool:
        """Whether this is a source or a resource, and not the build's own output."""
        if self._build is None:
            return path.suffix == ".java" and path.is_relative_to(self.root)
        return self._module_of(path) is not None

    def is_build_file(self, path: Path) -> bool:
        """Maven copies poms into what it builds, and those are none."""
        return (
            is_build_file(path)
            and path.is_relative_to(self.root)
            and not any(up.name == "target" and up.with_name("pom.xml").is_file() for up in path.parents)
        )

    @property
    def reports(self) -> list[Path]:
        """Where JaCoCo's reports are looked for."""
        folders = [self.root, *(module.root for module in self._modules)]
        report = self._settings.jacoco_report
        return places_of(report, folders) if report else []

    def stamps(self) -> Stamps | None:
        """Resources are left out: some tests write among them, and each run would then call for another."""
        if self._build is None:
            return None
        stamps = {}
        for path in (*map(str, (*self.reports, *build_files_of(self._build))), *self._sources()):
            with contextlib.suppress(OSError):
                status = os.stat(path)  # noqa: PTH116 - a Path for each of thousands of files is slow
                stamps[path] = status.st_mtime_ns, status.st_size
        return stamps

    def subject_of(self, test: Path) -> Path | None:
        """The main source in the test's package that the test class is named after."""
        module = self._module_of(test)
        root = next(filter(test.is_relative_to, module.test_sources), None) if module else None
        if not (module and root):
            return None
        names = names_tested_by(test)
        package = test.parent.relative_to(root)
        places = (folder / package / f"{name}.java" for name in names for folder in module.main_sources)
        return next(filter(Path.is_file, places), None)

    def file_of_test(self, test: str, package: str) -> Path | None:
        """`test` is as in `Report.tests`. It is looked for in the package first, and then everywhere."""
        name = re.split(r"[.#]", test)[0] + ".java"
        roots = [root for module in self._modules for root in module.test_sources]
        near = (root.joinpath(*package.split("."), name) for root in roots)
        far = (path for root in roots for path in root.rglob(name))
        return next(filter(Path.is_file, near), None) or next(far, None)

    def read(self, path: Path) -> Text:
        """In its module's encoding."""
        return read_text(path, module.encoding if (module := self._module_of(path)) else "utf-8")

    @property
    def _modules(self) -> tuple[Module, ...]:
        return self._build.modules if self._build else ()

    def _module_of(self, path: Path) -> Module | None:
        # By its folder: a file that is a link is compiled where the link is.
        return self._build.module_of(path.parent) if self._build else None

    def _sources(self) -> Iterator[str]:
        for module in self._modules:
            for folder in (*module.main_sources, *module.test_sources):
                yield from (entry.path for name, entry in walk(folder) if name.endswith(".java"))


def is_build_file(path: Path) -> bool:
    """Of any project."""
    return any(path.match(glob.removeprefix("**/")) for glob in BUILD_FILE_GLOBS)


def names_tested_by(test: Path) -> list[str]:
    """The classes that the test class may be named after, the likeliest first."""
    return [found[1] for affix in _TEST_AFFIXES if (found := re.fullmatch(affix, test.stem))]
