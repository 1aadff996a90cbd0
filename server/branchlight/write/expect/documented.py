"""Where the documentation decides what a run showed, the expectation is the documentation's."""

import re
from dataclasses import replace

from branchlight.candidate.types import JType, Member, simple_name
from branchlight.solve.results import Witness
from branchlight.solve.spec.contract import Returns, Satisfies, Throws
from branchlight.solve.spec.judge import Ruling
from branchlight.solve.spec.library import library_of
from branchlight.solve.spec.terms import NULL, RESULT, apply, negation
from branchlight.solve.subject import Subject
from branchlight.source.structure import Method
from branchlight.write.expect import expectation as roots
from branchlight.write.expect.expectation import Check, Expectation
from branchlight.write.render.static_types import StaticTypes

_VAGUE = ("Throwable", "Exception", "RuntimeException")
_NEVER_NULL = Satisfies(negation(apply("==", RESULT, NULL)))


def method_called(subject: Subject, member: Member) -> Method | None:
    """The member's source, if it is in the subject's file."""
    wanted = [simple_name(parameter.type.name) for parameter in member.parameters]
    namesakes = [
        method
        for method in subject.file.methods
        if (method.kind == "constructor" if member.kind == "constructor" else method.name == member.name)
        and len(method.parameters) == len(wanted)
        and subject.file.binary_name(method) == member.owner
    ]

    def likeness(method: Method) -> int:
        return sum(
            (written.name == actual.name)
            + (re.sub(r"<.*>|\[\]|\.\.\.", "", written.type).rpartition(".")[2] == name)
            + (len(re.findall(r"\[\]|\.\.\.", written.type.rpartition(">")[2])) == actual.type.dimensions)
            for written, actual, name in zip(method.parameters, member.parameters, wanted, strict=True)
        )

    return max(namesakes, key=likeness, default=None)


def as_documented(subject: Subject, witness: Witness, observed: Expectation) -> Expectation:
    """It is `documented` only if all that it then asserts follows from the documentation."""
    catalog, seen = subject.catalog, witness.observation
    if not (contract := library_of(subject).contract(witness.candidate.act.member)):
        return observed
    ruling = Ruling(contract, witness.candidate, seen, catalog.ancestry)
    outcomes = [clause.outcome for clause in ruling.kept()]
    if seen.thrown:
        kinds = {simple_name(name): JType(name) for name in catalog.ancestry(JType(seen.thrown.type))}
        named = [simple_name(outcome.name) for outcome in outcomes if isinstance(outcome, Throws)]
        thrown = next(
            (
                kinds[name]
                for name in kinds
                if name in named and (name not in _VAGUE or kinds[name].name == seen.thrown.type)
            ),
            None,
        )
        thrown = thrown or (observed.thrown if ruling.refused() else None)
        if thrown and StaticTypes(subject).can_name(thrown):
            return Expectation((), thrown=thrown, origin="documented")
        mentioned = any(
            isinstance(c.outcome, Throws) and simple_name(c.outcome.name) in kinds for c in contract
        )
        return replace(observed, crash=observed.crash and not mentioned)
    of_result = [
        each for each in observed.checks if isinstance(each, Check) and each.place.root == roots.RESULT
    ]
    if not of_result or len(of_result) < len(observed.checks) or ruling.broken():
        return observed
    # A getter may say more of an object than that it is the one which the documentation names.
    whole = all(not each.place.route or each.place.route[-1] == ".length" for each in of_result)
    decided = whole and any(isinstance(outcome, Returns) for outcome in outcomes)
    if decided or (
        _NEVER_NULL in outcomes and [(c.claim, c.place.route) for c in of_result] == [("not null", ())]
    ):
        return replace(observed, origin="documented")
    return observed


def is_declared(subject: Subject, member: Member, thrown: str) -> bool:
    """Whether the signature names the exception, more nearly than as any exception."""
    declared = {each.name for each in member.throws} - {"java.lang.Exception", "java.lang.Throwable"}
    return not declared.isdisjoint(subject.catalog.ancestry(JType(thrown)))
