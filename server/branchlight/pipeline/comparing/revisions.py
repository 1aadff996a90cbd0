"""Compiles both revisions of a project, and reads what has changed between them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from branchlight.candidate.types import JType
from branchlight.errors import UserError
from branchlight.folders import unlimited
from branchlight.job import Job
from branchlight.jvm.build.incremental import Build
from branchlight.jvm.build.old_revision import OldRevision
from branchlight.jvm.build.state import Compiled, DoesNotCompile, does_not_compile, first_error
from branchlight.jvm.build.store import digest
from branchlight.jvm.javac.catalog import Catalog
from branchlight.jvm.javac.compiler import Compiler
from branchlight.jvm.snapshot import Snapshot
from branchlight.project.modules import Module, Project
from branchlight.solve.revisions.changes import Change, ChangedFile, changes_in
from branchlight.solve.revisions.finder import OldClasses
from branchlight.solve.revisions.members import Member, TypedFile
from branchlight.source.files import read_text
from branchlight.source.limits import refusal_of


@dataclass(frozen=True, eq=False)
class ChangedModule:
    build: Build
    new: Snapshot
    old: OldClasses
    files: Sequence[ChangedFile]
    changes: Sequence[Change]


@dataclass
class Revisions:
    modules: list[ChangedModule] = field(default_factory=list)
    warnings: list[UserError] = field(default_factory=list)
    errors: list[UserError] = field(default_factory=list)
    other_change: str | None = None
    """Something that has changed and is in none of the modules' files, as a sentence would name it."""


def read_revisions(
    project: Project, old: OldRevision, wanted: Callable[[Module], bool], compiler: Compiler, job: Job
) -> Revisions:
    """Every module with a changed source is read, since a method in a wanted one may call into it."""
    revisions = Revisions()
    edited = {module: old.changed_sources(module) for module in project.modules}
    for module in project.modules:
        if edited[module] or (wanted(module) and any(map(edited.get, module.dependencies))):
            used = (each for each in revisions.modules if each.build.module in module.dependencies)
            upstream = [file for each in used for file in each.files]
            try:
                reader = _Reader(project, module, old, compiler, job)
                revisions.modules.append(reader.read(edited[module], upstream))
            except UserError as error:
                (revisions.errors if wanted(module) else revisions.warnings).append(error)
                revisions.other_change = f"the module {module.root.name}"
    revisions.modules = [
        _without_fields_read_elsewhere(each, revisions.modules) for each in revisions.modules
    ]
    if resources := [path for module in project.modules for path in old.changed_resources(module)]:
        revisions.other_change = resources[0].name
        cause = f"Resources have changed ({_listed(resources)}), and only changed code is compared."
        revisions.warnings.append(UserError(cause))
    if builds := old.changed_build_files():
        revisions.other_change = builds[0].name
        cause = f"The build has changed ({_listed(builds)}), and both revisions run with today's libraries."
        revisions.warnings.append(UserError(cause, "What a changed dependency does is not compared."))
    return revisions


def _without_fields_read_elsewhere(module: ChangedModule, modules: Sequence[ChangedModule]) -> ChangedModule:
    """Their readers have the rows."""
    others = (change for each in modules if each is not module for change in each.changes)
    read = {key for change in others for key in change.member.mentions}
    kept = [c for c in module.changes if c.member.is_method or not c.obstacle or c.key not in read]
    return replace(module, changes=kept)


def changed_meanwhile(path: Path) -> UserError:
    return UserError(f"{path.name} changed while it was being compared.", "Ask again.")


def _listed(paths: Sequence[Path]) -> str:
    return ", ".join(path.name for path in paths[:3]) + f" and {len(paths) - 3} more" * (len(paths) > 3)


class _Reader:
    def __init__(
        self, project: Project, module: Module, old: OldRevision, compiler: Compiler, job: Job
    ) -> None:
        self._module, self._revision, self._compiler, self._job = module, old, compiler, job
        self._build = Build(project, module, compiler)
        self._new = self._build.update([], job)
        try:
            self._old = Build(old.project, old.modules[module], compiler).update([], job)
        except DoesNotCompile as error:
            raise self._old_is_broken(f"{first_error(error.errors)}.") from None
        except UserError as error:
            raise self._old_is_broken(error.cause) from None
        self._catalog = Catalog(compiler, self._old)

    def read(self, edited: Sequence[Path], upstream: list[ChangedFile]) -> ChangedModule:
        self._require_compiled(edited)
        old, new = self._old.compiled[0], self._new.compiled[0]
        # A file that is as it was compiles differently when a constant, or the target of a call, has changed.
        recompiled = (
            path
            for path in map(Path, new.state.entries)
            if self._module.is_main(path.parent)
            and _classes(new, path) != _classes(old, self._revision.copy_of(path))
            and path not in new.left_out
        )
        files = [self._file(path) for path in dict.fromkeys([*edited, *recompiled])]
        known = {file.path for file in files}
        readers = dict.fromkeys(self._readers([*upstream, *files]))
        files += [self._file(path) for path in readers if path not in known]
        changes = changes_in(files, upstream, self._inherits)
        return ChangedModule(self._build, self._new, OldClasses(self._old, self._catalog), files, changes)

    def _require_compiled(self, edited: Sequence[Path]) -> None:
        new, old = self._new.compiled[0], self._old.compiled[0]
        if set(edited) & set(new.left_out):
            raise does_not_compile(new.errors, self._module)
        broken = [
            {self._revision.original_of(path) for compiled in snapshot.compiled for path in compiled.left_out}
            for snapshot in (self._old, self._new)
        ]
        if broken[0] - broken[1]:
            errors = old.errors or [error for each in self._old.compiled for error in each.errors]
            raise self._old_is_broken(f"{first_error(errors)}.")
        if broken[1] - broken[0]:
            raise self._new.problems[0]

    def _old_is_broken(self, errors: str) -> UserError:
        return UserError(
            f"The old revision ({self._revision.commit[:7]}) does not compile with today's build: {errors}",
            "Compare with a commit that does.",
        )

    def _file(self, path: Path) -> ChangedFile:
        self._job.report(f"Reading {path.name}")
        return ChangedFile(
            path, self._typed(self._old, self._revision.copy_of(path)), self._typed(self._new, path)
        )

    def _typed(self, snapshot: Snapshot, path: Path) -> TypedFile | None:
        if not (entry := snapshot.compiled[0].state.entries.get(str(path))):
            return None
        if refusal := refusal_of(path, self._module.encoding):
            raise refusal
        text = read_text(path, self._module.encoding)
        if digest(unlimited(path).read_bytes()) != entry.digest:
            raise changed_meanwhile(path)
        try:
            tree = self._compiler.typed_tree(path, text.content, snapshot.javac_arguments, self._job)
            return TypedFile(text, tree)
        except RecursionError:
            raise UserError(
                f"{path.name} is nested too deeply to be compared.", "Split its longest expression."
            ) from None

    def _readers(self, files: Sequence[ChangedFile]) -> Iterator[Path]:
        """The other files that may read a changed field."""
        entries = self._new.compiled[0].state.entries
        for file in files:
            members = (file.new_members.get(key) for key in file.edited() if key in file.old_members)
            names = [m.name for m in members if m and m.node.kind == "VARIABLE" and not m.is_private]
            mention = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
            for name, entry in entries.items() if names else ():
                path = Path(name)
                uses = file.path.stem in entry.uses and not entry.errors and self._module.is_main(path.parent)
                if uses and mention.search(read_text(path, self._module.encoding).content):
                    yield path

    def _inherits(self, method: Member) -> bool:
        wanted = (method.symbol.name, method.symbol.descriptor)
        return any(
            (each.name, each.descriptor) == wanted and not (each.abstract or each.static or method.is_static)
            for each in self._catalog.members(JType(method.owner.name))
        )


def _classes(compiled: Compiled, path: Path) -> list[str] | None:
    entry = compiled.state.entries.get(str(path))
    return [compiled.state.files[name] for name in entry.classes] if entry else None
