"""Free values, and the named facts from which a proof's reason is made."""

from dataclasses import dataclass

from branchlight.candidate.arithmetic import zero
from branchlight.solve.symbolic.formula.expressions import Check, FactKind
from branchlight.solve.symbolic.formula.state import not_null, sort_of
from branchlight.solve.symbolic.formula.statements import Statements
from branchlight.solve.symbolic.terms import Term, Variable, integer
from branchlight.solve.symbolic.tree import Node, Symbol


@dataclass(frozen=True, eq=False)
class Fact:
    """Defines a variable. Leaving it out frees the variable, which shows whether a proof needs it."""

    variable: Variable
    meaning: Term
    kind: FactKind
    node: Node


class Facts(Statements):
    def __init__(self) -> None:
        super().__init__()
        self.facts: dict[Term, Fact] = {}
        self.unknown_calls = 0
        """How many places so far, on any way through the method, may have run code that is not followed."""
        self._variables = 0
        self._objects: dict[str, Term] = {}

    def fresh(self, type_: str) -> Variable:
        """Any value of the type."""
        self._variables += 1
        return Variable(f"x{self._variables}", sort_of(type_), zero(sort_of(type_)))

    def receive(self, parameter: Symbol) -> None:
        self.state.variables[parameter] = self.fresh(parameter.type)

    def some_object(self) -> Term:
        """Any reference but null."""
        return not_null(self.fresh("int"))

    def named_object(self, name: str) -> Term:
        """An object that differs from all others with a name: an enum constant or a string literal."""
        return self._objects.setdefault(name, integer(-1 - len(self._objects)))

    def fact(self, meaning: Term, kind: FactKind, node: Node) -> Term:
        variable = self.fresh(meaning.sort)
        self.facts[variable] = Fact(variable, meaning, kind, node)
        return variable

    def assume(self, condition: Term) -> None:
        self.state.guard = self.state.guard & condition

    def require(self, condition: Term, check: Check, node: Node) -> None:
        """The runs that throw are dropped, since a catch starts from the state before its `try`."""
        if not condition.fixed or not condition.value:
            self.assume(self.fact(condition, check, node))

    def call_unknown_code(self) -> None:
        self.unknown_calls += 1

    def forget(self, *code: Node | None) -> None:
        """Frees the variables that the code assigns, which may have run many times, or in part."""
        self.call_unknown_code()
        for node in code:
            for symbol in node.assigned() if node else ():
                if symbol.local:
                    self.state.variables[symbol] = self.fresh(symbol.type)
