"""The code around the subject, fetched as the engine comes to it."""

from collections.abc import Mapping
from typing import Any, Protocol

from branchlight.candidate.arithmetic import SORTS
from branchlight.candidate.nodes import Call, Candidate, Step, Value
from branchlight.candidate.types import OBJECT, ClassInfo, JType, top_level_name
from branchlight.jvm.sandbox.evaluator import Evaluation
from branchlight.solve.symbolic.outline import FileOutline
from branchlight.solve.symbolic.tree import Declaration, Node, Symbol, Unit

_MOST_UNITS = 24
"""Each costs a run of javac."""
_MOST_EVALUATIONS_KEPT = 5000


class Host(Protocol):
    """`SubjectHost`, or a proxy for it."""

    def outline(self) -> FileOutline: ...
    def tree(self, name: str | None) -> Mapping[str, Any] | None: ...
    def describe(self, name: str) -> ClassInfo | None: ...
    def ancestors(self, name: str) -> list[str]: ...
    def act(self, owner: str, name: str, descriptor: str) -> Call | None: ...
    def step(self, owner: str, name: str, descriptor: str) -> Step | None: ...
    def examples(self, type_: JType) -> list[Value]: ...
    def evaluate(self, call: Call) -> Evaluation | None: ...
    def trace(self, candidate: Candidate, method: str) -> tuple[Evaluation, tuple[str, ...]] | None: ...


class Program:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.outline = host.outline()
        decisions = [decision for body in self.outline.methods for decision in body.decisions]
        self.catches = {decision.branches[0].key for decision in decisions if decision.kind == "catch"}
        tree = host.tree(None)
        self.readable = tree is not None
        tree = tree or {"symbols": [], "classes": [], "errors": []}
        self.unit = Unit(tree, self.outline.text.from_utf16)
        self.unit.mark(self.outline.methods)
        self._classes = dict(self.unit.classes)
        self._asked = set(map(top_level_name, self._classes))
        self._units = 0
        self._infos: dict[str, ClassInfo | None] = {}
        self._ancestors: dict[str, list[str]] = {}
        self._examples: dict[JType, list[Value]] = {}
        self._evaluations: dict[Call, Evaluation | None] = {}

    def declaration(self, name: str) -> Declaration | None:
        top = top_level_name(name)
        if top not in self._asked and not top.startswith("java.") and self._units < _MOST_UNITS:
            self._asked.add(top)
            if tree := self.host.tree(top):
                self._units += 1
                self._classes = Unit(tree).classes | self._classes
        return self._classes.get(name)

    def describe(self, name: str) -> ClassInfo | None:
        if name not in self._infos:
            self._infos[name] = None if name in SORTS or name.endswith("]") else self.host.describe(name)
        return self._infos[name]

    def examples(self, type_: JType) -> list[Value]:
        if type_ not in self._examples:
            self._examples[type_] = self.host.examples(type_)
        return self._examples[type_]

    def evaluate(self, call: Call) -> Evaluation | None:
        if call not in self._evaluations:
            if len(self._evaluations) == _MOST_EVALUATIONS_KEPT:
                self._evaluations.clear()
            self._evaluations[call] = self.host.evaluate(call)
        return self._evaluations[call]

    def ancestors(self, name: str) -> list[str]:
        """The class and its supertypes, in the order in which a method is looked for."""
        if name not in self._ancestors:
            if declaration := self._classes.get(name):
                above = [self.ancestors(parent) for parent in declaration.node.symbol.supertypes if parent]
                self._ancestors[name] = list(dict.fromkeys([name, *(n for names in above for n in names)]))
            else:
                self._ancestors[name] = self.host.ancestors(name)
        return self._ancestors[name]

    def is_subtype(self, name: str, of: str) -> bool:
        if name == of or (of == OBJECT.name and name not in SORTS):
            return True
        if name.endswith("]"):
            return self.is_subtype(name[:-2], of[:-2]) if of.endswith("]") else of in _ARRAY_SUPERTYPES
        return name not in SORTS and of in self.ancestors(name)

    def enum_constants(self, name: str) -> tuple[str, ...]:
        """Empty for a class that is no enum."""
        if declaration := self._classes.get(name):
            return tuple(n for n, field in declaration.fields.items() if field.symbol.kind == "ENUM_CONSTANT")
        info = self.describe(name)
        return info.enum_constants if info else ()

    def method(self, symbol: Symbol) -> Node | None:
        """The very method that is named, if it has source."""
        declaration = self.declaration(symbol.owner)
        return declaration.method(symbol) if declaration else None

    def override(self, class_: str, symbol: Symbol) -> Node | None:
        """The method with source that a call on an object of the class runs."""
        for name in self.ancestors(class_):
            declaration = self.declaration(name)
            if not declaration:
                continue
            method = declaration.method(symbol)
            if not method and name != symbol.owner and self.is_subtype(name, symbol.owner):
                named = declaration.methods.get(symbol.name, ())
                method = next((m for m in named if _specialises(m.symbol, symbol)), None)
            if method and method.get("body") and not method.symbol.static:
                return method
        return None


_ARRAY_SUPERTYPES = ("java.lang.Cloneable", "java.io.Serializable")


def _specialises(method: Symbol, generic: Symbol) -> bool:
    """As `compareTo(Money)` does `compareTo(T)`."""
    return (
        method.name != "equals"
        and len(method.parameters) == len(generic.parameters)
        and all(
            own == other or (other == OBJECT.name and own not in SORTS)
            for own, other in zip(method.parameters, generic.parameters, strict=True)
        )
    )
