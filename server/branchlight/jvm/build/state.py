"""What is known of one set of compiled sources."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from branchlight.errors import UserError
from branchlight.jvm.build.store import Generation, digest
from branchlight.jvm.javac.compiler import CompileError
from branchlight.project.modules import Module


class SourceError(NamedTuple):
    text: str
    """`src/main/java/shop/Cart.java:12: cannot find symbol`"""
    path: str | None = None
    """None for an error in no source of the user's."""
    line: int = 0


class DoesNotCompile(UserError):
    """Its cause quotes the first of the errors."""

    def __init__(self, cause: str, remedy: str = "", errors: Sequence[SourceError] = ()) -> None:
        super().__init__(cause, remedy)
        self.errors = errors

    @property
    def place(self) -> tuple[Path, int] | None:
        """The file and line of that error."""
        return next(((Path(each.path), max(each.line, 1)) for each in self.errors[:1] if each.path), None)


@dataclass(frozen=True)
class Entry:
    """One source file."""

    digest: str
    classes: Sequence[str] = ()
    """The files that it gave: `shop/Cart$Line.class`."""
    api: str = ""
    uses: Sequence[str] = ()
    epoch: str = ""
    """Changes with anything but its own bodies that its meaning depends on."""
    errors: Sequence[SourceError] = ()
    """Why it is left out."""
    follows: bool = False
    """It compiled until another file was left out."""


@dataclass
class State:
    configuration: str
    generation: str = ""
    entries: dict[str, Entry] = field(default_factory=dict)
    """By path."""
    files: dict[str, str] = field(default_factory=dict)
    """The digest of every file in the generation, by name."""
    resources: dict[str, str] = field(default_factory=dict)
    """The digest of each resource's original, by name."""
    generated: list[str] = field(default_factory=list)
    """The files that annotation processors added."""
    upstream: dict[str, str] = field(default_factory=dict)
    """The `apis` of the other sets that this one was compiled against."""

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "entries": {path: vars(entry) for path, entry in self.entries.items()}}

    @staticmethod
    def from_json(stored: Mapping[str, Any]) -> "State":
        entries = {
            path: Entry(**{**entry, "errors": [SourceError(*error) for error in entry["errors"]]})
            for path, entry in stored["entries"].items()
        }
        return State(**{**stored, "entries": entries})


@dataclass(frozen=True, eq=False)
class Compiled:
    """A folder of classes and resources, which neither changes nor vanishes while this object lives."""

    generation: Generation
    state: State
    options: Mapping[str, Any]
    """What javac was given, less the class path."""

    @property
    def folder(self) -> Path:
        return self.generation.folder

    @cached_property
    def copied_classes(self) -> list[str]:
        """The class files that the build compiled from another language, or that are resources."""
        return [name for name in self.state.resources if name.endswith(".class") and name in self.state.files]

    @cached_property
    def apis(self) -> dict[str, str]:
        """For each class, a digest of what other files can see of it."""
        whole = (*self.state.generated, *self.copied_classes)
        apis = {name: self.state.files[name] for name in whole if name.endswith(".class")}
        for entry in self.state.entries.values():
            apis.update(dict.fromkeys(outermost(entry.classes), entry.api))
        return apis

    @cached_property
    def resources_version(self) -> str:
        return digest(repr(sorted(item for item in self.state.files.items() if item[0][-6:] != ".class")))

    @cached_property
    def errors(self) -> list[SourceError]:
        """Of the files that are left out, with the causes before what follows from them."""
        return errors_of(self.state.entries)

    @cached_property
    def left_out(self) -> list[Path]:
        return [Path(path) for path, entry in self.state.entries.items() if entry.errors]


def outermost(class_files: Sequence[str]) -> list[str]:
    stems = {name.removesuffix(".class") for name in class_files}
    return [name for name in class_files if "$" not in name or name.rpartition("$")[0] not in stems]


def simple_names(class_files: Iterable[str]) -> set[str]:
    return {name.rpartition("/")[2].removesuffix(".class") for name in class_files}


def errors_of(entries: Mapping[str, Entry]) -> list[SourceError]:
    """Causes come before what follows from them, and otherwise the files are in order."""
    broken = sorted((entry.follows, path) for path, entry in entries.items() if entry.errors)
    return [error for _, path in broken for error in entries[path].errors]


def located(error: CompileError, root: Path) -> SourceError:
    assert error.path
    name = error.path.relative_to(root).as_posix() if error.path.is_relative_to(root) else error.path.name
    return SourceError(name + str(error).removeprefix(error.path.name), str(error.path), error.line)


def first_error(errors: Sequence[SourceError]) -> str:
    more = len(errors) - 1
    return errors[0].text + (f" (and {more} more error{'s' * (more > 1)})" if more else "")


def does_not_compile(
    errors: Sequence[SourceError], module: Module, what: str = "The code does not compile"
) -> DoesNotCompile:
    return DoesNotCompile(f"{what}: {first_error(errors)}.", module.compile_remedy, errors)
