"""Changes to a candidate that make static fields its inputs and its result."""

from dataclasses import replace
from random import Random

from branchlight.candidate.nodes import Call, Candidate, Constant, Step
from branchlight.candidate.tree import without_aliases
from branchlight.candidate.types import (
    OBJECT,
    STRING,
    VOID,
    JType,
    Member,
    Parameter,
    descriptor_of,
)
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.revisions.changes import Change
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.subject import Subject

_MOST_STEPS = 8


class Statics:
    """Those of the file's classes that one changed method names."""

    def __init__(self, subject: Subject, outline: CallGraph, change: Change) -> None:
        named = {token for each in (change.old, change.new) if each for token in each.tokens}
        members = [each for info in outline.classes for each in info.members if each.static]
        fields = [m for m in members if m.kind == "field" and m.name in named and _may_change(m)]
        usable = [m for m in members if subject.catalog.accessible(m, subject.file.package)]
        self._fields = [each for each in fields if each in usable]
        self._settable = [f for f in self._fields if not f.final and (f.type.primitive or f.type == STRING)]
        hidden = {f.name for f in fields if f not in usable}
        self._readers = [
            member
            for method, member in outline.members.items()
            if member in usable and member.type != VOID and any(n in outline.text(method) for n in hidden)
        ]

    def __bool__(self) -> bool:
        return bool(self._fields or self._readers)

    def vary(self, candidate: Candidate, factory: CandidateFactory, rng: Random) -> Candidate | None:
        act, setup = candidate.act, candidate.setup
        if self._settable and rng.random() < 0.5:
            field = rng.choice(self._settable)
            rest = (step for step in setup if step.member != field)
            return replace(candidate, setup=(Step(field, factory.values.arguments(field)), *rest))
        if act.receiver or act.then or act.member.kind != "method" or len(setup) >= _MOST_STEPS:
            return None
        if act.member.owner.startswith("java.") or not (
            member := factory.generics.fit(rng.choice([*self._fields, *self._readers]))
        ):
            return None
        reading = (
            _reading(member)
            if member.kind == "field"
            else Call(member.type, member, None, factory.values.arguments(member))
        )
        return Candidate(reading, (*setup, Step(act.member, without_aliases(act))))


def leaves_static_state(candidate: Candidate, resetter: Member | None) -> bool:
    return any(not (step.undo or step.stubbed) and step.member != resetter for step in candidate.setup)


def _may_change(field: Member) -> bool:
    is_value = field.type.primitive or field.type == STRING or field.type.name == field.owner
    return not (field.final and is_value)


def _reading(field: Member) -> Call:
    """A candidate ends in a call, so the field is passed to one that shows it."""
    type_ = field.type
    if type_.is_primitive:
        given = JType("int") if type_.name in ("byte", "short") else type_
        descriptor = f"({descriptor_of(given.name)})Ljava/lang/String;"
        owner, name, result = STRING.name, "valueOf", STRING
    else:
        given, descriptor = OBJECT, "(Ljava/lang/Object;)Ljava/util/Optional;"
        owner, name, result = "java.util.Optional", "ofNullable", JType("java.util.Optional", (OBJECT,))
    member = Member(owner, name, descriptor, "method", result, (Parameter(field.name, given),), static=True)
    return Call(result, member, None, (Constant(type_, field),))
