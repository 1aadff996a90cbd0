"""Compiles a module into the cache folder, a little at a time, and never touches the project."""

import functools
import threading
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from branchlight.errors import UserError
from branchlight.folders import unlimited
from branchlight.job import Job
from branchlight.jvm.build.probed import Prober
from branchlight.jvm.build.state import Compiled, Entry, does_not_compile
from branchlight.jvm.build.store import Store, digest, forget_unused_modules, module_folder
from branchlight.jvm.build.unit import Unit, output_folder
from branchlight.jvm.javac.compiler import Compiler
from branchlight.jvm.probes.probe_map import ProbeMap
from branchlight.jvm.snapshot import Snapshot, libraries_of
from branchlight.project.modules import Module, Project
from branchlight.source.files import read_text
from branchlight.source.parser import parse
from branchlight.source.structure import SourceFile

__all__ = ["Build", "Snapshot"]


class Build:
    """Threads may share one, and processes may share its cache."""

    def __init__(self, project: Project, module: Module, compiler: Compiler) -> None:
        self.project = project
        self.module = module
        self.compiler = compiler
        self._turn = threading.RLock()
        self._units: dict[tuple[Module, bool], Unit] = {}
        self._prober = Prober(compiler)
        self._parsed: dict[Path, tuple[str, SourceFile]] = {}
        self._snapshot: Snapshot | None = None
        forget_unused_modules()

    def update(self, files_to_probe: Sequence[Path], job: Job | None = None) -> Snapshot:
        """Builds from the files on disk. Raises `UserError` if one to be probed does not compile."""
        job = job or Job()
        paths = list(dict.fromkeys(files_to_probe))
        with self._turn:
            while True:
                job.check()
                if snapshot := self._update(paths, job):
                    self._snapshot = snapshot
                    return snapshot

    def seen_from(self, user: Module, snapshot: Snapshot, job: Job) -> Snapshot:
        """The same probed classes, among those of a module that depends on this one."""
        with self._turn:
            compiled = self._main(user, job, known={self.module: snapshot.compiled[0]})
        return replace(
            snapshot,
            module=user,
            compiled=tuple(compiled.values()),
            problems=_problems(compiled.values(), user),
            compile_tests=functools.partial(self._tests, user, compiled),
        )

    def _update(self, paths: list[Path], job: Job) -> Snapshot | None:
        """None if a file changed while this was at work."""
        compiled = self._main(self.module, job, needed=paths)
        own = compiled[self.module]
        last = self._snapshot
        same = last and last.compiled == tuple(compiled.values()) and last.files.keys() == set(paths)
        if last and same and last.probed.folder.is_dir():
            return last
        entries = {path: self._entry(own, path) for path in paths}
        if not self._parse(entries, job):
            return None
        files = {path: self._parsed[path][1] for path in paths}
        classpath = [*(each.folder for each in compiled.values()), *libraries_of(self.module)]
        arguments = {**own.options, "classpath": [str(entry) for entry in classpath]}
        versions = {
            files[path]: f"{entry.digest} {entry.epoch}" for path, entry in entries.items() if entry.classes
        }
        store = Store(
            module_folder(self.module, self.compiler.jdk) / "probed",
            output_folder(self.project.tool, tests=False),
        )
        probed, generation = self._prober.update(store, versions, arguments, job)
        return Snapshot(
            self.module,
            self.module.executions[0].jdk or self.compiler.jdk,
            files,
            ProbeMap(probed),
            arguments,
            tuple(compiled.values()),
            generation,
            tuple(probed),
            entries,
            _problems(compiled.values(), self.module),
            functools.partial(self._tests, self.module, compiled),
        )

    def _main(
        self,
        module: Module,
        job: Job,
        needed: Collection[Path] = (),
        known: dict[Module, Compiled] | None = None,
    ) -> dict[Module, Compiled]:
        """The module's classes, then its siblings'."""
        done = dict(known or {})
        for each in (*module.dependencies, module):
            if each not in done:
                upstream = [done[sibling] for sibling in each.dependencies if sibling in done]
                done[each] = self._unit(each, False).update(upstream, job, needed if each is module else ())
        return {each: done[each] for each in (module, *module.dependencies)}

    def _tests(self, module: Module, main: dict[Module, Compiled], job: Job) -> tuple[Compiled, ...]:
        with self._turn:
            shared = [
                self._tests(sibling, self._main(sibling, job, known=main), job)[0]
                for sibling in module.test_dependencies
            ]
            return (self._unit(module, True).update([*main.values(), *shared], job), *shared)

    def _unit(self, module: Module, tests: bool) -> Unit:
        if (module, tests) not in self._units:
            self._units[module, tests] = Unit(module, self.compiler, self.project.tool, tests=tests)
        return self._units[module, tests]

    def _entry(self, compiled: Compiled, path: Path) -> Entry:
        entries = compiled.state.entries
        if str(path) in entries:
            return entries[str(path)]
        if path.name == "module-info.java" and path.is_file():
            return Entry(digest(path.read_bytes()))
        for known, entry in entries.items():  # one of the two may be named through a link
            if Path(known).resolve() == path.resolve():
                return entry
        folders = ", ".join(map(str, self.module.main_sources)) or "none"
        raise UserError(
            f"{path} is not among the main sources of {self.module.root.name}.",
            f"Name a saved Java file in one of its source folders: {folders}.",
        )

    def _parse(self, entries: dict[Path, Entry], job: Job) -> bool:
        """Whether each file is still the one that was compiled."""
        parsed = {}
        for path, entry in entries.items():
            job.check()
            if path in self._parsed and self._parsed[path][0] == entry.digest:
                parsed[path] = self._parsed[path]
                continue
            text = read_text(path, self.module.encoding)
            try:
                if digest(unlimited(path).read_bytes()) != entry.digest:
                    return False
            except OSError:
                return False
            parsed[path] = (entry.digest, parse(path, text))
        self._parsed = parsed
        return True


def _problems(compiled: Collection[Compiled], module: Module) -> tuple[UserError, ...]:
    count = sum(len(each.left_out) for each in compiled)
    if not count:
        return ()
    errors = [error for each in reversed(list(compiled)) for error in each.errors]
    cause = "One source file does" if count == 1 else f"{count} source files do"
    return (does_not_compile(errors, module, f"{cause} not compile, and went unused"),)
