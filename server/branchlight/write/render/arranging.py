"""What the writers of containers, stubs and injected objects need of the one that writes any value."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from branchlight.candidate.nodes import Step, Stub, Value
from branchlight.candidate.types import JType, Member
from branchlight.write.render.block import Block, Expression

Arguments = tuple[Value | None, ...]
"""Of a call on a mock. None matches anything."""


@dataclass(frozen=True, slots=True)
class Watched:
    """What a run showed that bears on how its candidate is arranged."""

    indexes: frozenset[int] = frozenset()
    """Stubs by their place in building order, and sinks by their index. A watched mock or sink gets a
    variable, and a watched callback puts what it is given in a list."""
    calls: Mapping[int, Mapping[str, Sequence[Arguments]]] = field(default_factory=dict)
    """For a mock's place and a method's signature: the calls, so that answers can name their arguments."""


class Arranging(Protocol):
    block: Block
    variables: dict[int, Expression]

    def stubbing(
        self, arguments: Arguments, write: Callable[[Sequence[Expression | None]], None], *, may_wait: bool
    ) -> None: ...

    def within(self, block: Block) -> "Arranging": ...

    def variable(
        self, value: Value, name: str, type_: JType | None = None, having: Sequence[Member] = ()
    ) -> Expression: ...

    def invocation(
        self, member: Member, receiver: Expression | None, arguments: Sequence[Expression]
    ) -> str: ...

    def nested(self, value: Value, name: str) -> Expression: ...

    def named(self, value: Value, name: str, having: Sequence[Member] = ()) -> Expression: ...

    def answered(self, value: Value) -> Value: ...

    def adopt(self, mock: Stub, field: Expression) -> None: ...

    def take(self, step: Step, target: Expression | None) -> None: ...
