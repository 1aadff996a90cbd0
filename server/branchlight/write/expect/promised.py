"""What a sentence promises, as an expectation that a test can assert."""

from branchlight.candidate.nodes import Items, Literal
from branchlight.candidate.types import JType, upper_bound
from branchlight.solve.results import Witness
from branchlight.solve.spec.contract import Outcome, Returns, Satisfies, Throws
from branchlight.solve.spec.library import library_of
from branchlight.solve.spec.plain import arguments_of, item_type, plain_seen, value_for
from branchlight.solve.spec.terms import (
    NULL,
    ORDERINGS,
    RESULT_AT,
    ZERO,
    Bindings,
    Maybe,
    Plain,
    Term,
    Undecided,
    apply,
    evaluate,
    truth,
)
from branchlight.solve.spec.terms import RESULT as RESULT_TERM
from branchlight.solve.subject import Subject
from branchlight.write.expect.expectation import RESULT, Check, Expectation, Place
from branchlight.write.render import literals
from branchlight.write.render.static_types import StaticTypes

_BOOLEAN = JType("boolean")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!="}
_WORDS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least", "==": "exactly", "!=": "other than"}


def promised(subject: Subject, witness: Witness, outcome: Outcome) -> tuple[Expectation, str] | None:
    """The expectation, and words for it where its own would mislead."""
    act, types = witness.candidate.act, StaticTypes(subject)
    if isinstance(outcome, Throws):
        thrown = library_of(subject).exception(outcome.name, act.member)
        return (Expectation((), thrown=thrown), "") if thrown and types.can_name(thrown) else None
    if not isinstance(outcome, Returns | Satisfies):
        return Expectation(()), ""
    type_ = types.readable(types.nameable(upper_bound(act.type)))
    place, bindings = Place(RESULT, type_), arguments_of(act)
    try:
        if isinstance(outcome, Returns):
            check = check_for(subject, place, evaluate(outcome.value, bindings))
            return (Expectation((check,), type_), "") if check else None
        if (result := witness.observation.result) is not None:
            bindings[RESULT_AT] = plain_seen(result, bindings)
        check, words = _bound(outcome.claim, True, bindings, type_)
    except Undecided:
        return None
    return Expectation((check,), type_), words


def check_for(subject: Subject, place: Place, plain: Plain) -> Check | None:
    """That the place holds the value. None if its type cannot."""
    type_ = place.type
    if plain is None:
        return None if type_.is_primitive else Check(place, "null")
    if isinstance(plain, Maybe):
        held = [value_for(item, item_type(type_), subject.catalog) for item in plain.items]
        if type_.name != "java.util.Optional" or None in held:
            return None
        return Check(place, "holds", held[0]) if held else Check(place, "absent")
    if plain == () and not type_.dimensions and type_.name.startswith("java.util."):
        return Check(place, "empty")
    if plain == () and type_.dimensions:
        length = Literal(JType("int"), 0)
        return Check(place.then(".length", length.type, "length"), "equals", length)
    value = value_for(plain, type_, subject.catalog)
    if isinstance(value, Items) and not value.type.dimensions:
        value = Items(JType(value.type.name), value.items, frozen=True)
    return Check(place, "equals", value) if value else None


def _bound(claim: Term, wanted: bool, bindings: Bindings, type_: JType) -> tuple[Check, str]:
    """The one comparison of a claim that the result fails."""
    if claim.op == "not":
        return _bound(claim.parts[0], not wanted, bindings, type_)
    if claim.op == ("and" if wanted else "or"):
        failed = next((part for part in claim.parts if truth(part, bindings) is (not wanted)), claim.parts[0])
        return _bound(failed, wanted, bindings, type_)
    if claim == apply("==", RESULT_TERM, NULL) and not wanted:
        return Check(Place(RESULT, type_), "not null"), "returns a value that is not null"
    if claim.op == "divisible" and claim.parts[0] == RESULT_TERM:
        claim = apply("==", apply("%", *claim.parts), ZERO)
    if claim.op not in (*ORDERINGS, "=="):
        raise Undecided
    op, (left, right) = claim.op, claim.parts
    if RESULT_TERM in right.walk():
        op, left, right = _MIRRORED.get(op, op), right, left
    op = op if wanted else _OPPOSITE[op]
    if left == RESULT_TERM and type_.primitive:
        move, noun = "", "value"
    elif left == apply("size", RESULT_TERM):
        move, noun = (
            ".length"
            if type_.dimensions
            else ".size()"
            if type_.name.startswith("java.util.")
            else ".length()",
            "length",
        )
    elif left.op == "%" and left.parts[0] == RESULT_TERM:
        move, noun = f" % {_code(evaluate(left.parts[1], bindings))}", "remainder"
    else:
        raise Undecided
    limit = _code(evaluate(right, bindings))
    place = Place(RESULT, _BOOLEAN, (f"{move} {op} {limit}",))
    words = f"returns a {'value' if noun == 'value' else f'result whose {noun} is'} {_WORDS[op]} {limit}"
    return Check(place, "equals", Literal(_BOOLEAN, True)), words.replace("value at", "value of at")


def _code(number: Plain) -> str:
    if not isinstance(number, int | float):
        raise Undecided
    kind = "double" if isinstance(number, float) else "int" if abs(number) < 2**31 else "long"
    return literals.primitive(kind, number, lambda name: name.rpartition(".")[2])
