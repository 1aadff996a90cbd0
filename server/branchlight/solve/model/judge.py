"""Runs a call against the outcome that a model expects of it."""

import re
from dataclasses import dataclass, replace
from typing import Literal as OneOf

from branchlight import janitor
from branchlight.candidate.nodes import Constant, Items, Literal, Null, Value
from branchlight.candidate.types import OBJECT, JType
from branchlight.solve.model.answers import Claim, Outcome
from branchlight.solve.model.program import Part, Program, Tree, nodes_of
from branchlight.solve.model.snippet import RESULT, Refused, Snippet, confined
from branchlight.solve.model.trial import Trial, ending_of, errors_text
from branchlight.solve.search.harvest import type_of
from branchlight.source.masking import skeleton

_MOST_CLAIMS = 6
_LONGEST_VALUE = 100
_READING = re.compile(r'[a-z][\w$]*(?:\.[\w$]+(?:\((?:"_*"|-?\d+)?\))?|\[\d+\])*')
_QUALIFIED = re.compile(r"[A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*", re.ASCII)
_THROWABLE = "java.lang.Throwable"
_BROAD = (_THROWABLE, "java.lang.Exception", "java.lang.RuntimeException", "java.lang.Error")
_DIFFERS = re.compile(r"differs (\d+): (.*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Reading:
    """A claim with its types. The value is a constant, so it cannot be worked out by the code under test."""

    root: str
    route: str
    """`.getItems().size()`"""
    type: JType
    value: Value

    @property
    def of(self) -> str:
        return self.root + self.route


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: OneOf["agrees", "differs", "vague", "uncompiled", "fails"]
    """`vague`: true, but too general to assert. `fails`: a claim threw when it was evaluated."""
    detail: str = ""
    """Where it differs, what the code did, which no model may be told. Otherwise what is to be mended."""
    readings: tuple[Reading, ...] = ()
    thrown: JType | None = None


def judge(trial: Trial, snippet: Snippet, outcome: Outcome) -> Judgement:
    try:
        thrown = _exception(trial, snippet, outcome.exception) if outcome.kind == "throws" else None
        claims = [] if thrown else [_checked(claim) for claim in outcome.claims[:_MOST_CLAIMS]]
        program = Program(trial.subject, trial.names, snippet, _body(trial, snippet, claims, thrown))
        # `var` has javac check each constant against the type of what it is compared with.
        level: dict[str, object] = {} if trial.has_var else {"release": None, "options": [], "processors": []}
        arguments = {**trial.subject.snapshot.javac_arguments, **level}
        with janitor.scratch() as folder:
            if errors := trial.compile(program, folder, arguments):
                text = re.sub(r"(?:var )?(?:actual|expected)\$\d+ = ", "", errors_text(program, errors))
                raise Refused(f"it does not compile: {text}")
            readings = _readings(Tree.of(trial.subject, program, arguments, trial.job), claims)
            result = trial.execute(program, folder)
    except Refused as refusal:
        return Judgement("uncompiled", str(refusal))
    judgement = Judgement("differs", "", readings, thrown)
    ending, detail = ending_of(program, result)
    if ending == "threw":
        return replace(judgement, detail=f"throws {detail}")
    if ending == "returned" and thrown and detail != thrown.name:
        if not detail:
            return replace(judgement, detail="does not throw")
        if thrown.name in _BROAD:
            return Judgement("vague")
    if ending == "returned":
        return replace(judgement, verdict="agrees")
    if ending != "unbuilt" or program.part_at(result.line) != "claims":
        return Judgement("fails", "the test fails outside the call")
    if differs := _DIFFERS.fullmatch(result.message):
        return replace(judgement, detail=f"{claims[int(differs[1])].of} is {_shown(differs[2])}")
    reading = program.line(result.line or 0).partition(" = ")[2].rstrip(";")
    return Judgement("fails", f"`{reading}` throws when it is evaluated")


def _shown(value: str) -> str:
    """On one line."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in value[:_LONGEST_VALUE])


def _exception(trial: Trial, snippet: Snippet, name: str) -> JType:
    if not _QUALIFIED.fullmatch(name := name.strip()):
        raise Refused("`exception` must be the name of a class")
    first, dot, rest = name.partition(".")
    known = trial.names.of(first, snippet.imports).get(first)
    info = trial.names.class_named(known.qualified + dot + rest if known else name)
    if not info or not trial.subject.catalog.is_subtype(info.name, _THROWABLE):
        raise Refused(f"{name} is no exception that a test can name")
    return JType(info.name)


def _checked(claim: Claim) -> Claim:
    of, equals = confined(claim.of), confined(claim.equals)
    if not _READING.fullmatch(skeleton(of).decode()):
        raise Refused(f"`{of}` is not `{RESULT}` or a variable, followed by getters")
    if not equals or ";" in skeleton(equals).decode():
        raise Refused(f"`{equals}` is not a constant")
    return Claim(of=of, equals=equals)


def _root(claim: Claim) -> str:
    return re.split(r"[.\[]", claim.of)[0]


def _body(
    trial: Trial, snippet: Snippet, claims: list[Claim], thrown: JType | None
) -> list[tuple[Part, str]]:
    """The last line's message is empty if the call returned, and else the name of the expected exception."""
    if thrown and (info := trial.subject.catalog.describe(thrown.name)):
        name = f"{info.package}.{info.nested_name}".lstrip(".")
        return [
            ("frame", 'String ending$ = ""; try {'),
            ("act", f"{snippet.act};"),
            ("frame", f"}} catch (Throwable e$) {{ if (!(e$ instanceof {name})) throw e$;"),
            ("frame", "ending$ = e$.getClass().getName(); }"),
            ("end", "throw new AssertionError(ending$);"),
        ]
    kept = f"var {RESULT} = " * any(_root(claim) == RESULT for claim in claims)
    body: list[tuple[Part, str]] = [("act", f"{kept}{snippet.act};")]
    for at, claim in enumerate(claims):
        lines = [
            f"var actual${at} = {claim.of};",
            f"var expected${at} = actual${at};",
            f"expected${at} = {claim.equals};",
            f'same$("differs {at}: ", expected${at}, actual${at});',
        ]
        body.append(("claims", "\n".join(lines)))
    return [*body, ("end", 'throw new AssertionError("");')]


def _readings(tree: Tree, claims: list[Claim]) -> tuple[Reading, ...]:
    variables = (node for node in nodes_of(tree.exported["classes"]) if node["kind"] == "VARIABLE")
    declared = {tree.symbol(node).get("name"): node for node in variables}
    assigned = {
        tree.symbol(node["parts"]["variable"]).get("name"): node["parts"]["expression"]
        for node in tree.nodes
        if node["kind"] == "ASSIGNMENT"
    }
    readings = []
    for at, claim in enumerate(claims):
        root, type_ = _root(claim), type_of(tree.symbol(declared[f"actual${at}"]))
        if root not in declared:
            raise Refused(f"{root} is not `{RESULT}` or a variable of the test")
        expression = assigned[f"expected${at}"]
        slot = type_of(expression) if type_ == OBJECT else type_
        value = tree.reader().value(
            expression, slot if slot.dimensions else replace(slot, arguments=(OBJECT,))
        )
        if not (value := _constant(value)):
            raise Refused(f"`{claim.equals}` is not a constant; compare what a getter or toString() gives")
        if claim.of == root != RESULT and isinstance(value, Literal | Null | Constant):
            raise Refused(f"the call cannot change {root}, so that claim says nothing")
        readings.append(Reading(root, claim.of.removeprefix(root), type_, value))
    return tuple(readings)


def _constant(value: Value | None) -> Value | None:
    """As the writer has expected values: with no type arguments."""
    if isinstance(value, Items):
        items = tuple(item for each in value.items if (item := _constant(each)))
        whole = Items(replace(value.type, arguments=()), items, frozen=not value.type.dimensions)
        return whole if len(items) == len(value.items) else None
    if isinstance(value, Literal | Null):
        return replace(value, type=replace(value.type, arguments=()))
    return value if isinstance(value, Constant) else None
