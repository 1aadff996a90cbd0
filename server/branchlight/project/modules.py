"""What a build says about a project, whichever tool it uses. Paths are absolute, and `located`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from branchlight.project.execution import Execution
from branchlight.project.gates.definitions import Gates
from branchlight.project.jdk import Jdk
from branchlight.project.resources import Resources

Framework = Literal["junit4", "junit5", "testng"]
"""What new tests are written for. JUnit 6 has the API of JUnit 5."""

Tool = Literal["maven", "gradle", "none"]

OLDEST_LEVEL = 8
"""Code at an older language level is compiled at this one, the oldest that every supported JDK takes."""

OTHER_LANGUAGES = ("kt", "groovy", "scala")
"""The extensions of the sources that only the build compiles."""

_PARALLEL = re.compile(
    r"^(-D|\s*)junit\.\w+\.execution\.parallel\.enabled\s*[=: ]\s*true", re.MULTILINE | re.IGNORECASE
)


@dataclass(frozen=True)
class ForeignCode:
    """The folders of a module's Kotlin, Groovy and Scala, and of their classes. They may hold Java too."""

    sources: tuple[Path, ...] = ()
    classes: tuple[Path, ...] = ()

    @property
    def awaits_a_build(self) -> bool:
        written = (
            file for each in self.sources for kind in OTHER_LANGUAGES for file in each.rglob(f"*.{kind}")
        )
        return not any(any(folder.rglob("*.class")) for folder in self.classes) and any(written)


@dataclass(frozen=True, eq=False)
class Module:
    """Equal only to itself. A folder that it names need not exist."""

    root: Path
    main_sources: tuple[Path, ...] = ()
    test_sources: tuple[Path, ...] = ()
    """The first is where new tests go."""
    generated_sources: tuple[Path, ...] = ()
    """Those of the source folders that the build's generators filled: compiled, but not the user's code."""
    awaits: str = ""
    """The command that has to run once, in a build that has not yet made what Branchlight cannot."""
    foreign_main: ForeignCode = ForeignCode()
    foreign_tests: ForeignCode = ForeignCode()
    main_resources: tuple[Path, ...] = ()
    test_resources: tuple[Path, ...] = ()
    resources: Resources = field(default_factory=Resources)
    """How the files in those folders are copied."""
    compile_classpath: tuple[Path, ...] = ()
    """Libraries only: never a module of this project, nor the build's own output."""
    test_classpath: tuple[Path, ...] = ()
    """Libraries of every scope, so those of `compile_classpath` too."""
    release: int | None = None
    """The language level. None: the JDK's own."""
    release_limits_api: bool = True
    """False for a build with `-source` and no `--release`: its code may use all that the JDK has."""
    encoding: str = "UTF-8"
    """Of the sources, by its Java name."""
    processor_path: tuple[Path, ...] = ()
    """Empty: annotation processors are looked for on the class path."""
    compiler_arguments: tuple[str, ...] = ()
    """For javac, besides the level, encoding and paths. None of them turns a warning into an error."""
    gates: Gates = field(default_factory=Gates)
    framework: Framework | None = None
    runner_classpath: tuple[Path, ...] = ()
    """The JUnit Platform's launcher and engines, where `test_classpath` lacks them.

    At run time it goes before `test_classpath`, as it may replace a JUnit 4 too old for the Platform.
    """
    has_mockito: bool = False
    executions: tuple[Execution, ...] = (Execution(),)
    """Never empty. Those that are switched off come last, and new tests are verified as the first runs."""
    dependencies: tuple["Module", ...] = ()
    """The sibling modules that it needs in any scope, indirect ones too, each after those it needs."""
    test_dependencies: tuple["Module", ...] = ()
    """Those of `dependencies` whose test classes its tests need as well."""

    @property
    def test_jvm_arguments(self) -> tuple[str, ...]:
        return self.executions[0].jvm_arguments

    @property
    def system_properties(self) -> Mapping[str, str]:
        return self.executions[0].system_properties

    @property
    def test_environment(self) -> Mapping[str, str]:
        return self.executions[0].environment

    @property
    def parallel_tests(self) -> bool:
        """Whether the build may run several tests at the same time in one JVM."""
        files = [folder / "junit-platform.properties" for folder in self.test_resources + self.main_resources]
        settings = [file.read_text(encoding="latin-1") for file in files if file.is_file()]
        for each in self.executions:
            settings += [*each.jvm_arguments, *map("=".join, each.system_properties.items())]
        return any(each.selection.parallel for each in self.executions) or any(
            map(_PARALLEL.search, settings)
        )

    @property
    def level_arguments(self) -> tuple[str, ...]:
        """What tells javac the language level, as the build does."""
        if self.release is None:
            return ()
        level = str(self.release)
        return ("--release", level) if self.release_limits_api else ("-source", level, "-target", level)

    @property
    def compile_remedy(self) -> str:
        """What to tell the user when the code does not compile."""
        if self.awaits:
            return f"Part of the code is made by the build: run `{self.awaits}` once."
        if self.foreign_main.sources:
            return "Mend it, and save. If it uses new Kotlin, Groovy or Scala code, run the build first."
        return "Mend it, and save."

    def runs_test(self, binary_name: str) -> bool:
        """Whether the build would run a new test in this class, with its tests switched on if none is."""
        running = [each for each in self.executions if not each.switched_off] or self.executions
        return any(each.selection.takes_method(binary_name, "aNewTest") for each in running)

    def is_main(self, path: Path) -> bool:
        """Whether this is the user's own code, and not a test."""
        others = self.test_sources + self.generated_sources
        return bool(self.depth_in(path, self.main_sources)) and not self.depth_in(path, others)

    def is_test(self, path: Path) -> bool:
        return bool(self.depth_in(path, self.test_sources))

    @cached_property
    def folders(self) -> Mapping[Path, Path]:
        """Each source and resource folder, with where it really is."""
        folders = self.main_sources + self.test_sources + self.main_resources + self.test_resources
        return {folder: folder.resolve() for folder in folders + self.generated_sources}

    def depth_in(self, path: Path, folders: Iterable[Path], real: Path | None = None) -> int:
        """The depth of the innermost folder that holds the path, through links or not. 0: none does."""
        real = real or path.resolve()
        holders = (
            each for each in folders if path.is_relative_to(each) or real.is_relative_to(self.folders[each])
        )
        return max((len(each.parts) for each in holders), default=0)


@dataclass(frozen=True, eq=False)
class Project:
    root: Path
    tool: Tool
    jdk: Jdk
    """The one that compiles. Each execution has its own for tests."""
    modules: tuple[Module, ...]
    """Each comes after those that it needs."""

    def module_of(self, path: Path) -> Module | None:
        """The module with the innermost source or resource folder that holds the path."""
        real = path.resolve()
        # Where two modules link to one folder, the path tells which of them is meant.
        ranks = {
            module: (any(map(path.is_relative_to, module.folders)), depth)
            for module in self.modules
            if (depth := module.depth_in(path, module.folders, real))
        }
        return max(ranks, key=ranks.__getitem__, default=None)
