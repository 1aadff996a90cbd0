"""Keeps one set of sources compiled: a module's main code, or its tests."""

import contextlib
import logging
import os
import secrets
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from branchlight.errors import UserError
from branchlight.folders import unlimited
from branchlight.job import Job
from branchlight.jvm.build import store as build_store
from branchlight.jvm.build.files import Scanner, stamp_of, walk
from branchlight.jvm.build.options import check_jars, javac_options, provided_services
from branchlight.jvm.build.other_languages import ForeignClasses
from branchlight.jvm.build.state import (
    Compiled,
    Entry,
    SourceError,
    State,
    does_not_compile,
    errors_of,
    located,
    outermost,
    simple_names,
)
from branchlight.jvm.build.store import Generation, Store, digest
from branchlight.jvm.javac.compiler import Compilation, Compiler
from branchlight.project.modules import Module, Tool

log = logging.getLogger(__name__)

_VERSION = 2
_MODULE_INFO = "module-info.java"
_NOT_THE_SOURCE = ("compiler.err.class.cant.write", "compiler.err.error.reading.file")
_MOST_FAILED_ROUNDS = 3
"""Leaving out a broken file breaks its users. In main code, a long chain of that leaves nothing of use."""


@dataclass(frozen=True)
class _Inputs:
    """All that the classes are made from, as it is now."""

    configuration: str
    sources: dict[str, str]
    resources: dict[str, tuple[Path | bytes, str]]
    """By name: the original, or the content, with its digest."""
    upstream: dict[str, str]

    def made(self, state: State) -> bool:
        return (
            state.configuration == self.configuration
            and state.upstream == self.upstream
            and {path: entry.digest for path, entry in state.entries.items()} == self.sources
            and state.resources == {name: content for name, (_, content) in self.resources.items()}
        )


def output_folder(tool: Tool, *, tests: bool) -> str:
    """Ours end as the build's do, since libraries such as ArchUnit tell tests from main code by that."""
    if tool == "gradle":
        return "build/classes/java/test" if tests else "build/classes/java/main"
    return "target/test-classes" if tests else "target/classes"


class Unit:
    def __init__(self, module: Module, compiler: Compiler, tool: Tool, *, tests: bool) -> None:
        self.module = module
        self.compiler = compiler
        self.tests = tests
        self._output = output_folder(tool, tests=tests)
        self.libraries = module.test_classpath if tests else module.compile_classpath
        self._sources = Scanner(module.test_sources if tests else module.main_sources, ".java")
        # A build that names the module's own folder picks a licence or two from it, not the whole tree.
        folders = module.test_resources if tests else module.main_resources
        self._resources = Scanner([folder for folder in folders if not module.root.is_relative_to(folder)])
        self._foreign = ForeignClasses(module.foreign_tests if tests else module.foreign_main)
        self._compiled: Compiled | None = None

    def update(self, upstream: Sequence[Compiled], job: Job, needed: Collection[Path] = ()) -> Compiled:
        """Compiles what changed. A file with errors is left out, unless it is `needed`."""
        folder = build_store.module_folder(self.module, self.compiler.jdk)
        store = Store(folder / ("test" if self.tests else "main"), self._output)
        compiled = self._compiled if self._compiled and self._compiled.folder.is_dir() else None
        inputs = self._inputs(upstream)
        if not (compiled and inputs.made(compiled.state)):
            with store.locked(job):
                compiled = self._stored(store, compiled, inputs)
                while not (compiled and inputs.made(compiled.state)):
                    compiled, inputs = self._advance(store, compiled, inputs, upstream, needed, job)
                self._compiled = compiled
                store.sweep(keep=[compiled.state.generation])
        if any(path in compiled.left_out for path in needed):
            raise does_not_compile(compiled.errors, self.module)
        return compiled

    def options(self) -> dict[str, Any]:
        return javac_options(self.module, self.compiler.jdk, self.libraries)

    def _advance(
        self,
        store: Store,
        old: Compiled | None,
        inputs: _Inputs,
        upstream: Sequence[Compiled],
        needed: Collection[Path],
        job: Job,
    ) -> tuple[Compiled, _Inputs]:
        generation = store.create()
        try:
            state = _Rebuild(self, generation, old, inputs, upstream, job).run(needed)
        except BaseException:
            shutil.rmtree(unlimited(generation.root), ignore_errors=True)
            raise
        # javac read the files after we did, so one that changed meanwhile may be compiled as either text.
        now = self._inputs(upstream)
        for path, entry in state.entries.items():
            if now.sources.get(path) != entry.digest:
                state.entries[path] = replace(entry, digest="")
        build_store.save(store.folder / "state.json", _VERSION, state.to_json())
        return Compiled(generation, state, self.options()), now

    def _stored(self, store: Store, ours: Compiled | None, inputs: _Inputs) -> Compiled | None:
        """The newest sound classes: another process may have gone ahead of this one."""
        if ours and ours.state.configuration != inputs.configuration:
            ours = None
        stored = build_store.load(store.folder / "state.json", _VERSION)
        if not stored or stored["configuration"] != inputs.configuration:
            return ours
        if ours and ours.state.generation == stored["generation"]:
            return ours if _is_whole(ours) else None
        state = State.from_json(stored)
        generation = store.open(state.generation)
        if (
            dict(Scanner([generation.folder]).scan().values()) != state.files
            or not generation.folder.is_dir()
        ):
            log.info("The classes in %s are damaged, and will be rebuilt.", generation.folder)
            return None
        return Compiled(generation, state, self.options())

    def _inputs(self, upstream: Sequence[Compiled]) -> _Inputs:
        module = self.module
        sources = {}
        resources: dict[str, tuple[Path | bytes, str]] = {}
        inner = () if self.tests else tuple(f"{folder}{os.sep}" for folder in module.test_sources)
        found = self._sources.scan()
        foreign = self._foreign.scan()
        resources.update(foreign)
        for path, (name, content) in self._resources.scan().items():
            if path not in found:
                for target, made in module.resources.copies(Path(path), name, content):
                    resources.setdefault(target, (made, content if isinstance(made, Path) else digest(made)))
        for path, (name, content) in found.items():
            if name.rpartition("/")[2] == _MODULE_INFO:
                text = Path(path).read_text(encoding="utf-8", errors="replace")
                for service, providers in provided_services(text).items():
                    resources.setdefault(service, (providers.encode(), digest(providers)))
            elif not path.startswith(inner):
                sources[path] = content
        options = self.options()
        stamps = [stamp_of(Path(entry)) for entry in (*self.libraries, *options["processors"])]
        lombok = [stamp_of(folder / "lombok.config") for folder in (module.root, *module.root.parents)]
        apis = {name: api for compiled in reversed(upstream) for name, api in compiled.apis.items()}
        apis |= {name: content for name, (_, content) in foreign.items()}
        return _Inputs(digest(repr((self.compiler.jdk, options, stamps, lombok))), sources, resources, apis)


def _is_whole(compiled: Compiled) -> bool:
    return {name for name, _ in walk(unlimited(compiled.folder))} >= compiled.state.files.keys()


class _Rebuild:
    """Makes the next generation: compiles what changed, then the users of each changed API, and so on."""

    def __init__(
        self,
        unit: Unit,
        generation: Generation,
        old: Compiled | None,
        inputs: _Inputs,
        upstream: Sequence[Compiled],
        job: Job,
    ) -> None:
        self._unit = unit
        self._folder = unlimited(generation.folder)
        self._inputs = inputs
        self._job = job
        self._classpath = [generation.folder, *(compiled.folder for compiled in upstream), *unit.libraries]
        self._scratch = generation.root.with_name(f"{generation.root.name}-new")
        state = old.state if old else State(inputs.configuration)
        self._state = replace(
            state, generation=generation.root.name, entries=dict(state.entries), files=dict(state.files)
        )
        if old:
            build_store.link_files(old.folder, old.state.files, self._folder)

    def run(self, needed: Collection[Path]) -> State:
        state, sources = self._state, self._inputs.sources
        changed = simple_names(name for name, _ in state.upstream.items() ^ self._inputs.upstream.items())
        state.upstream = self._inputs.upstream
        for path in state.entries.keys() - sources.keys():
            changed |= self._names(path)
            self._remove(state.entries.pop(path).classes)
        dirty = {p for p in sources if p not in state.entries or state.entries[p].digest != sources[p]}
        if dirty or changed:
            dirty |= {path for path, entry in state.entries.items() if entry.errors}
        for path in dirty:
            state.entries[path] = replace(state.entries.get(path, Entry("")), digest=sources[path], errors=())
        wanted = self._inputs.resources
        self._remove(state.resources.keys() - wanted.keys() - set(state.generated))
        self._copy([name for name in wanted if name.endswith(".class")])  # the sources may need these
        self._compile_all(dirty | self._shake(changed), bool(changed), needed)
        self._copy([name for name in wanted if not name.endswith(".class") or name not in state.files])
        state.resources = {name: content for name, (_, content) in wanted.items()}
        return state

    def _compile_all(self, dirty: set[str], api_changed: bool, needed: Collection[Path]) -> None:
        entries = self._state.entries
        failed_rounds = 0
        done: set[str] = set()
        # A processor may gather from every source, so what it generates holds only after a whole build.
        whole = api_changed and bool(self._state.generated)
        while dirty or whole:
            sound = {path for path, entry in entries.items() if not entry.errors}
            if whole := whole or dirty == sound:
                dirty = sound
                self._remove(self._state.generated)
                self._state.generated = []
            if not dirty:
                return
            result = self._compile(dirty)
            if result.errors and self._state.generated:
                whole = True
            elif result.errors:
                dirty |= self._shake(self._leave_out(result, follows=failed_rounds > 0))
                dirty = {path for path in dirty if not entries[path].errors}
                failed_rounds += 1
                hopeless = failed_rounds >= _MOST_FAILED_ROUNDS and not self._unit.tests
                if hopeless or any(entries[str(path)].errors for path in needed if str(path) in entries):
                    raise does_not_compile(errors_of(entries), self._unit.module)
            else:
                changed, generated = self._accept(result, dirty, whole)
                done |= dirty
                dirty = self._shake(changed) - dirty
                if dirty & done:  # files that need each other, compiled in turn, might never settle
                    dirty |= {path for path in done if not entries[path].errors}
                whole = not whole and bool(changed) and bool(generated or self._state.generated)

    def _compile(self, paths: set[str]) -> Compilation:
        kind = "test file" if self._unit.tests else "file"
        self._job.report(f"Compiling {len(paths)} {kind}{'s' * (len(paths) != 1)}")
        for path in paths:
            self._remove(self._state.entries[path].classes)
        shutil.rmtree(unlimited(self._scratch), ignore_errors=True)
        sources = dict.fromkeys(map(Path, sorted(paths)))
        options = {**self._unit.options(), "outlines": True}
        return self._unit.compiler.compilation(sources, self._classpath, self._scratch, options, self._job)

    def _leave_out(self, result: Compilation, follows: bool) -> set[str]:
        """Marks the files with errors, and gives the names that are gone with them."""
        check_jars(self._classpath)
        errors: dict[str, list[SourceError]] = {}
        for error in result.errors:
            if error.code in _NOT_THE_SOURCE:
                raise UserError(f"javac failed: {error}.", "Check that file, and the free space.")
            if error.path:
                errors.setdefault(str(error.path), []).append(located(error, self._unit.module.root))
        if not errors:
            raise does_not_compile([SourceError(str(error)) for error in result.errors], self._unit.module)
        gone: set[str] = set()
        for path, messages in errors.items():
            gone |= self._names(path)
            self._state.entries[path] = Entry(self._inputs.sources[path], errors=messages, follows=follows)
        return gone

    def _accept(self, result: Compilation, paths: set[str], whole: bool) -> tuple[set[str], list[str]]:
        """Moves the new classes in. Gives the names whose API changed, and what processors generated."""
        state = self._state
        changed: set[str] = set()
        output = dict(Scanner([self._scratch]).scan().values())
        for path in paths:
            old, outline = state.entries[path], result.outlines[Path(path)]
            classes = sorted(name.replace(".", "/") + ".class" for name in result.classes.get(Path(path), ()))
            classes = [name for name in classes if name in output]
            names = simple_names(outermost(classes))
            if outline["api"] != old.api:
                changed |= names | self._names(path)
            uses = sorted(names.union(outline["uses"]))
            state.entries[path] = Entry(old.digest, classes, outline["api"], uses, old.epoch)
            self._move_in({name: output.pop(name) for name in classes})
        if whole:
            state.generated = sorted(output)
            self._move_in(output)
        shutil.rmtree(unlimited(self._scratch), ignore_errors=True)
        return changed, list(output)

    def _shake(self, names: set[str]) -> set[str]:
        """The files whose meaning may have changed with these classes. Each starts a new epoch."""
        entries = self._state.entries
        users = {path for path, entry in entries.items() if names and not names.isdisjoint(entry.uses)}
        for path in users:
            entries[path] = replace(entries[path], epoch=secrets.token_hex(6))
        return users

    def _names(self, path: str) -> set[str]:
        return simple_names(outermost(self._state.entries[path].classes))

    def _copy(self, resources: list[str]) -> None:
        state = self._state
        for name in resources:
            original, content = self._inputs.resources[name]
            if name not in state.files or (state.resources.get(name) != content):
                self._remove([name])
                target = self._folder / name
                target.parent.mkdir(parents=True, exist_ok=True)
                with contextlib.suppress(FileNotFoundError):  # just deleted, as the next look will find
                    data = original if isinstance(original, bytes) else unlimited(original).read_bytes()
                    target.write_bytes(data)
                    state.files[name] = digest(data)

    def _move_in(self, files: dict[str, str]) -> None:
        for name in files:
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            unlimited(self._scratch / name).replace(self._folder / name)
        self._state.files.update(files)

    def _remove(self, names: Collection[str]) -> None:
        for name in names:
            if self._state.files.pop(name, None):
                (self._folder / name).unlink(missing_ok=True)
                with contextlib.suppress(OSError):  # a file may soon want the name of an empty folder
                    for parent in Path(name).parents[:-1]:
                        (self._folder / parent).rmdir()
