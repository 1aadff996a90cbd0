"""What the methods that a class calls look at, read from their class files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from branchlight.jvm.javac.compiler import Compiler
from branchlight.jvm.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Callee:
    """A method of another class, taken together with what it calls in turn."""

    owner: str
    name: str
    names: Sequence[str]
    """Of the fields that it reads and the methods that it calls, outside the JDK."""
    strings: Sequence[str]
    tested: Sequence[str]
    """The classes that it names after `instanceof`."""


def callees_of(names: Iterable[str], compiler: Compiler, snapshot: Snapshot) -> list[Callee]:
    entries = [str(entry) for entry in (*snapshot.classes, *snapshot.libraries)]
    found = compiler.request("javac.ReadCallees", {"entries": entries, "names": list(names)})
    return [Callee(**each) for each in found["callees"]]
