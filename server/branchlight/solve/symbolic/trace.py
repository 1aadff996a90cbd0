"""One run of the code on concrete inputs, and the conditions on those inputs that steered it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Literal, NoReturn

from branchlight.candidate.arithmetic import SORTS, Number, zero
from branchlight.candidate.types import STRING, UNBOXED
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.terms import Term, Variable, constant, integer
from branchlight.solve.symbolic.tree import Node, Unsupported
from branchlight.solve.symbolic.values import NULL, Box, Datum, EnumRef, NullRef, Opaque, Ref, Str

MOST_ITEMS = 100_000
LONGEST_STRING = 2000
_MOST_DECISIONS = 2000
_MOST_STEPS = 25_000
_DEEPEST_TERM = 300

Role = Literal["branch", "choice", "crash", "pin"]
"""`choice`: of a way to build an input. `crash`: the other way throws. `pin`: it holds a value still, which
the code does not ask for."""


class Thrown(Exception):
    """A Java exception on its way."""

    def __init__(self, exception: Ref, crash: Node | None = None) -> None:
        self.exception = exception
        self.crash = crash
        """Where the JVM or the JDK raised it for a reason that deserves a finding."""


class Endless(Exception):
    """The run has taken too long to be worth following."""


class NotModelled(Exception):
    """A library model does not cover these arguments, and has changed nothing."""


@dataclass(frozen=True, slots=True)
class Constraint:
    term: Term
    """True in this run."""
    place: Hashable
    outcome: bool
    role: Role
    leads_to: str | None
    """The goal that the other outcome takes."""


class Trace(ABC):
    def __init__(self, program: Program, values: Mapping[str, Number]) -> None:
        self.program = program
        self.values = values
        self.constraints: list[Constraint] = []
        self.hits: dict[str, None] = {}
        self.unmodelled: list[str] = []
        """The calls and fields whose results were guessed, or came from the JVM."""
        self.lacking: list[str] = []
        """The types for which null was passed, for want of a way to build one."""
        self.steps = 0
        self.acting = False
        """The final call is running. Only its branches count as taken."""
        self.in_exception_arguments = False
        """They decide no branch, so they are not worth a call of the JVM."""
        self.node: Node | None = None
        self.caller: Node | None = None
        self._decisions = 0
        self._decided: set[int] = set()

    @abstractmethod
    def send(self, receiver: Ref, name: str, parameters: tuple[str, ...], *arguments: Datum) -> Datum | None:
        """Calls a lambda, or a method that has source. None if the object has neither."""

    def variable(self, name: str, sort: str, start: Number, bounds: tuple[int, int] | None = None) -> Term:
        return Variable(name, sort, self.values.get(name, start), bounds)

    def string(self, name: str, start: str) -> Str:
        return Str(
            self.variable(f"{name}.length", "int", len(start), (0, max(len(start), LONGEST_STRING))),
            lambda k: self.variable(f"{name}[{k}]", "char", ord(start[k : k + 1] or "a")),
        )

    def guess(self, what: str, type_: str) -> Datum:
        """A new variable for a result that cannot be computed, so that the run can go on."""
        name = f"?{what}#{self.unmodelled.count(what)}"
        self.unmodelled.append(what)
        if type_ == "void":
            return NULL
        if type_ in SORTS:
            return self.variable(name, type_, zero(type_))
        null = self.variable(f"{name}?", "boolean", False)
        if null.value:
            return NullRef(null, given=True)
        guessed: Ref = Opaque(type_)
        if type_ == STRING.name:
            guessed = self.string(name, "")
        elif sort := UNBOXED.get(type_):
            guessed = Box(self.variable(name, sort, zero(sort)))
        elif not type_.startswith("java.") and (constants := self.program.enum_constants(type_)):
            guessed = EnumRef(type_, self.variable(name, "int", 0, (0, len(constants) - 1)))
        guessed.null = null
        return guessed

    def hit(self, goal: str | None) -> None:
        if goal and self.acting:
            self.hits[goal] = None

    def tick(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > _MOST_STEPS:
            raise Endless

    def decide(
        self, term: Term, tag: Hashable = None, ways: tuple[str | None, str | None] = (None, None)
    ) -> bool:
        """Goes the way that the inputs say. `ways` are the goals that true and false take."""
        outcome = bool(term.value)
        self._record(term, tag, "branch", ways[outcome] if self.acting else None)
        return outcome

    def require(self, term: Term, exception: str, *, crash: bool = True) -> None:
        """Throws one of `java.lang`'s exceptions unless the term holds."""
        self._record(term, exception, "crash" if term.value else "branch", None)
        if not term.value:
            self.throw(exception, crash=crash)

    def throw(self, exception: str, *, crash: bool = False) -> NoReturn:
        name = exception if "." in exception else f"java.lang.{exception}"
        raise Thrown(Opaque(name), self.node if crash else None)

    def pin(self, term: Term) -> int:
        """The value in this run, held still. Later runs try a lower and a higher one."""
        self._record(term >= term.value, "lower", "pin", None)
        self._record(term <= term.value, "higher", "pin", None)
        return int(term.value)

    def hold(self, term: Term) -> None:
        """Pins several values at once: the term says that they are as they are now."""
        self._record(term, "held", "pin", None)

    def choose(self, name: str, count: int) -> int:
        """One of several ways to build an input. Each of the others is one flip away."""
        choice = self.variable(name, "int", 0, (0, count - 1))
        for other in range(count):
            if other != choice.value:
                self._record(choice.eq(other), (name, other), "choice", None)
        return int(choice.value)

    def size(self, term: Term) -> int:
        if term.value > MOST_ITEMS:
            raise Endless
        self.tick(max(0, term.value) // 16)
        return int(term.value)

    def present(self, value: Datum) -> Ref:
        """Dereferences."""
        if isinstance(value, Term):
            return Box(value)
        if isinstance(value, NullRef):
            self.require(~value.null, "NullPointerException", crash=not value.given)
        return value

    def primitive(self, value: Datum) -> Term:
        if isinstance(value, Term):
            return value
        box = self.present(value)
        if not isinstance(box, Box):
            raise Unsupported("uses a number that comes from code with no model")
        return box.term

    def convert(self, value: Datum, type_: str) -> Datum:
        """As an assignment does."""
        if type_ in SORTS:
            term = self.primitive(value).to(type_)
            return term if term.depth < _DEEPEST_TERM else constant(type_, term.value)
        if isinstance(value, Term):
            return Box(value.to(UNBOXED.get(type_, value.sort)))
        return value

    def count(self, length: Term) -> range:
        """The indexes of a loop over all items, which has now decided how many there are."""
        for k in range(self.size(length) + 1) if length.value < 16 else (length.value - 1, length.value):
            self.decide(integer(k) < length, "more")
        return range(self.size(length))

    def _record(self, term: Term, tag: Hashable, role: Role, leads_to: str | None) -> None:
        if term.fixed:
            return
        self._decisions += 1
        if self._decisions > _MOST_DECISIONS:
            raise Endless
        held = term if term.value else ~term
        if held.key in self._decided:
            return
        self._decided.add(held.key)
        self.constraints.append(Constraint(held, (self.caller, self.node, tag), term.value, role, leads_to))
