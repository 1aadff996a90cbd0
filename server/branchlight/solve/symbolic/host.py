"""Answers the Z3 process's questions about the subject, from the catalog and the compiler."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from branchlight.candidate.arithmetic import zero
from branchlight.candidate.nodes import (
    Call,
    Candidate,
    ClassLiteral,
    Constant,
    Items,
    Literal,
    Null,
    Step,
    Value,
)
from branchlight.candidate.types import OBJECT, STRING, ClassInfo, JType, Member
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.javac.catalog import specialise
from branchlight.jvm.sandbox.evaluator import Evaluation, Evaluator
from branchlight.solve.goals import GoalTable
from branchlight.solve.subject import Subject, source_of
from branchlight.solve.symbolic.outline import FileOutline

_INTEGER = JType("java.lang.Integer")
_COLLECTIONS = {
    "java.util.List": "java.util.List",
    "java.util.Collection": "java.util.List",
    "java.lang.Iterable": "java.util.List",
    "java.util.Set": "java.util.Set",
    "java.util.Map": "java.util.Map",
}
_STAND_INS = {
    "java.lang.Object": (STRING, _INTEGER),
    "java.lang.Comparable": (_INTEGER,),
    "java.lang.Number": (_INTEGER, JType("java.lang.Long"), JType("java.lang.Double")),
    "java.lang.CharSequence": (STRING,),
}
_MAKERS = {
    "java.lang.StringBuilder": ("<init>(Ljava/lang/String;)V",),
    "java.lang.StringBuffer": ("<init>(Ljava/lang/String;)V",),
    "java.util.Optional": ("of(Ljava/lang/Object;)Ljava/util/Optional;", "empty()Ljava/util/Optional;"),
}
_MOST_EXAMPLES = 6


class SubjectHost:
    """In the values that it gives, a `Null` stands for any value of its type, still to be chosen."""

    def __init__(self, subject: Subject, evaluator: Evaluator | None = None) -> None:
        """Without an evaluator, what has no model is guessed."""
        self._subject = subject
        self._evaluator = evaluator
        self._catalog = subject.catalog

    def outline(self) -> FileOutline:
        return FileOutline.of(self._subject.file)

    def tree(self, name: str | None) -> Mapping[str, Any] | None:
        """Of the project's source that declares the class, or without a name of the subject."""
        file = self._subject.file
        path, text = (self._source_of(name), None) if name else (file.path, file.text.content)
        if not path:
            return None
        try:
            return self._subject.compiler.typed_tree(path, text, self._subject.snapshot.javac_arguments)
        except (RecursionError, UserError):  # an expression nested too deeply for JSON or for javac
            return None

    def evaluate(self, call: Call) -> Evaluation | None:
        if not self._evaluator:
            return None
        return self._evaluator.values(self._subject.snapshot, call)

    def trace(self, candidate: Candidate, method: str) -> tuple[Evaluation, tuple[str, ...]] | None:
        """With the keys of the method's branches that the JVM took."""
        if not self._evaluator:
            return None
        table = self._table
        probes = [p for p, goal in table.goal_of.items() if table.method_of[p].key == method != goal.key]
        (seen,) = self._evaluator.traces(self._subject.snapshot, [candidate], probes, Job())
        return seen, tuple(branch.key for branch in table.path(seen.trace))

    @cached_property
    def _table(self) -> GoalTable:
        return GoalTable(self._subject)

    def describe(self, name: str) -> ClassInfo | None:
        return self._catalog.describe(name)

    def ancestors(self, name: str) -> list[str]:
        return list(self._catalog.ancestry(JType(name)))

    def act(self, owner: str, name: str, descriptor: str) -> Call | None:
        """A call of the method or constructor, if a test can make one."""
        info = self._catalog.describe(owner)
        if not info or not self._accessible(info):
            return None
        type_ = _instantiate(info)
        members = [m for m in self._catalog.members(type_) if (m.name, m.descriptor) == (name, descriptor)]
        return self._call(members[0], type_, info) if members else None

    def step(self, owner: str, name: str, descriptor: str) -> Step | None:
        """A call of the method or, without a descriptor, an assignment of the field."""
        if descriptor:
            call = self.act(owner, name, descriptor)
            return Step(call.member, call.arguments) if call else None
        info = self._catalog.describe(owner)
        for member in self._catalog.members(_instantiate(info)) if info else ():
            if (member.kind, member.name, member.final) == ("field", name, False) and self._accessible(
                member
            ):
                return Step(member, (Null(_concrete(member.type)),))
        return None

    def examples(self, type_: JType) -> list[Value]:
        """Ways to make a value of the type, simplest first. Not the search's, which are random and full."""
        type_ = _concrete(type_)
        if type_.dimensions:
            return [Items(type_, ())]
        if type_.primitive or type_ == STRING:
            return [Literal(type_, zero(type_.primitive) if type_.primitive else "")]
        if type_.name in _COLLECTIONS:
            return [Items(replace(type_, name=_COLLECTIONS[type_.name]), ())]
        if type_.name == "java.lang.Class":
            of = JType(type_.arguments[0].name) if type_.arguments else OBJECT
            return [ClassLiteral(JType(type_.name, (of,)), of)]
        if type_.name in _STAND_INS:
            kinds = type_.arguments or _STAND_INS[type_.name]
            return [value for kind in kinds if kind.name != type_.name for value in self.examples(kind)]
        info = self._catalog.describe(type_.name)
        if not info or not (type_.name in _MAKERS or info.kind == "enum" or self._source_of(info.name)):
            return []
        values = self._makers(type_, info)
        if info.abstract or info.kind == "interface":
            for name in (info.permitted or self._catalog.subtypes(info.name))[: 2 * _MOST_EXAMPLES]:
                subtype = self._catalog.describe(name)
                if subtype and not (subtype.type_parameters or info.type_parameters):
                    values += self._makers(JType(name), subtype)[:1]
        return values[:_MOST_EXAMPLES]

    def _makers(self, type_: JType, info: ClassInfo) -> list[Value]:
        if not self._accessible(info):
            return []
        if info.kind == "enum":
            return [
                Constant(type_, m) for m in info.members if m.name in info.enum_constants[:1] and m.static
            ]
        members = [
            member
            for member in self._catalog.members(type_)
            if member.owner == info.name
            and (member.kind == "constructor" or (member.static and member.type.erased_name == info.name))
            and (info.name not in _MAKERS or member.name + member.descriptor in _MAKERS[info.name])
        ]
        # A constructor with plain parameters comes first, since they are what Z3 can steer.
        members.sort(key=lambda m: (m.kind != "constructor", sum(not p.type.is_plain for p in m.parameters)))
        values: list[Value | None] = [
            self._call(member, type_, info)
            if member.kind != "field"
            else Constant(type_, member)
            if member.final and self._accessible(member) and not info.type_parameters
            else None
            for member in members
        ]
        return [value for value in values if value]

    def _call(self, member: Member, owner: JType, info: ClassInfo) -> Call | None:
        constructs = member.kind == "constructor"
        if not self._accessible(member) or (constructs and info.abstract):
            return None
        bindings = {parameter.name: _simplest(parameter.bounds) for parameter in member.type_parameters}
        if member.static and member.type.name == owner.name:
            given = zip(member.type.arguments, owner.arguments, strict=False)
            bindings |= {variable.name: actual for variable, actual in given if variable.variable}
        filled = specialise(member, bindings)
        receiver = (
            (JType(info.outer) if info.outer else None) if constructs else None if member.static else owner
        )
        return Call(
            owner if constructs else _concrete(filled.type),
            member,
            Null(receiver) if receiver else None,
            tuple(Null(_concrete(parameter.type)) for parameter in filled.parameters),
        )

    def _accessible(self, target: ClassInfo | Member) -> bool:
        return self._catalog.accessible(target, self._subject.file.package)

    def _source_of(self, name: str) -> Path | None:
        return source_of(name, self._subject.file, self._subject.snapshot.module)


def _simplest(bounds: tuple[JType, ...]) -> JType:
    """A type argument that meets the bounds."""
    name = bounds[0].name if bounds and not bounds[0].variable else OBJECT.name
    return _STAND_INS[name][0] if name in _STAND_INS else JType(name)


def _instantiate(info: ClassInfo) -> JType:
    return JType(info.name, tuple(_simplest(parameter.bounds) for parameter in info.type_parameters))


def _concrete(type_: JType) -> JType:
    """Without type variables, or wildcards among its own arguments. Deeper ones must match as they stand."""
    closed = _without_variables(type_)
    arguments = tuple(JType(each.name, each.arguments, each.dimensions) for each in closed.arguments)
    return JType(closed.name, arguments, closed.dimensions)


def _without_variables(type_: JType) -> JType:
    name = OBJECT.name if type_.variable else type_.name
    arguments = tuple(map(_without_variables, type_.arguments))
    return JType(name, arguments, type_.dimensions, wildcard=type_.wildcard)
