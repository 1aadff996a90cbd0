"""What the parts that make special values need of the one that makes any."""

from typing import Protocol

from branchlight.candidate.nodes import Value
from branchlight.candidate.types import JType, Member
from branchlight.solve.usage import Code, Lookup
from branchlight.solve.values.members import Members
from branchlight.solve.values.producers import Producer
from branchlight.solve.values.properties import Properties


class Maker(Protocol):
    members: Members
    preferred: frozenset[str]
    code: Code
    full: bool
    properties: Properties
    used: list[Producer]

    def make(self, slot: JType, name: str = "", depth: int = 0) -> Value: ...

    def build(self, slot: JType, name: str = "", depth: int = 0) -> Value | None: ...

    def build_as(self, wanted: JType, slot: JType, name: str, depth: int) -> Value | None: ...

    def arguments(self, member: Member, depth: int = 0, context: str = "") -> tuple[Value, ...]: ...

    def plainest(self, slot: JType) -> list[Value]: ...

    def looked_up(self, lookup: Lookup, slot: JType, depth: int) -> Value: ...
