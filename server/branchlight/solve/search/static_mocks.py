"""Mocks a static method of the project's that no input gets through."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from branchlight.candidate.nodes import Answer, Candidate, Step
from branchlight.candidate.types import VOID, Member, simple_name
from branchlight.jvm.outcome import Run
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.subject import Subject
from branchlight.solve.values.random_values import Values

_STATIC_CALL = re.compile(r"\b([A-Z]\w*)\s*\.\s*(\w+)\(")
_PLACES = ("java.io.File", "java.nio.file.Path")
_INLINE_MAKER = re.compile(r"mockito-(inline-|core-([5-9]|\d\d+)\.)")
"""Only with these jars does `mockStatic` work unless the project has set it up."""
_FAILURES = 12
_MOST_TRIES = 30


class StaticMocks:
    def __init__(self, subject: Subject, outline: CallGraph, values: Values, served: Collection[str]) -> None:
        """`served` has the simple names of classes that read ambient state, which a test can set instead."""
        self._subject, self._outline, self._values, self._served = subject, outline, values, served
        self._usable = any(_INLINE_MAKER.match(jar.name) for jar in subject.snapshot.libraries)
        self._failures: Counter[object] = Counter()

    def follow_ups(self, candidate: Candidate, run: Run) -> list[Candidate]:
        """Only once runs of this method have ended at one place in another class again and again."""
        stop = run.effect or run.thrown
        if not (self._usable and run.hits and stop and stop.site) or self._outline.owns(stop.site.owner):
            return []
        self._failures[course := (candidate.act.member, stop.site)] += 1
        if not 0 < self._failures[course] - _FAILURES <= _MOST_TRIES:
            return []
        self._values.enter(candidate.act.member)
        mocked = {step.member.signature for step in candidate.setup if step.stubbed}
        called = [each for each in self._called() if each.signature not in mocked]
        direct = [each for each in called if (each.owner, each.name) == (stop.site.owner, stop.site.method)]
        blamed = direct or (called if run.effect else [])
        classes = dict.fromkeys(each.owner for each in blamed if _ignores_inputs(each, bool(run.effect)))
        steps = ([self._stub(each) for each in called if each.owner == owner] for owner in classes)
        return [replace(candidate, setup=(*candidate.setup, *filter(None, each))) for each in steps]

    def _called(self) -> Iterator[Member]:
        catalog, package = self._subject.catalog, self._subject.file.package
        calls = set(_STATIC_CALL.findall(self._values.code.text))
        names = {name for name, _ in calls}.difference(self._served)
        for owner in catalog.index.own():
            info = simple_name(owner) in names and not self._outline.owns(owner) and catalog.describe(owner)
            if info and catalog.accessible(info, package):
                yield from (
                    member
                    for member in info.members
                    if member.static
                    and (simple_name(owner), member.name) in calls
                    and catalog.accessible(member, package)
                )

    def _stub(self, method: Member) -> Step | None:
        if method.type == VOID:
            return Step(method, (), stubbed=True)
        answer = next(iter(self._values.replies.to(method, 1, mock=True)), None)
        return Step(answer.method, (answer.value,), stubbed=True) if isinstance(answer, Answer) else None


def _ignores_inputs(method: Member, has_effect: bool) -> bool:
    """Whether other arguments would be of no help."""
    types = [parameter.type.name for parameter in method.parameters]
    return not set(types) & set(_PLACES) if has_effect else set(types) <= {"java.lang.Class"}
