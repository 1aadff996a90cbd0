"""Asks the symbolic solver for inputs on which a method returns what its documentation rules out.

In the copy of the source, the method's body moves to a twin. The method calls that, and then decides for each
sentence whether it was broken. An answer is only an input to try: the JVM and `Ruling` judge it.
"""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress

from branchlight.candidate.types import STRING, JType, Member
from branchlight.solve.spec.contract import Clause, Contract, Forbids, Returns, Satisfies, Throws
from branchlight.solve.spec.terms import (
    NULL,
    ORDERINGS,
    RESULT,
    RESULT_AT,
    Term,
    Undecided,
    apply,
    both,
    negation,
)
from branchlight.solve.symbolic.questions import Insertion, Question
from branchlight.source.structure import Method
from branchlight.source.text import Span, Text

_Variables = Mapping[int, tuple[str, JType]]
"""The name and type of each plain argument, and of the result."""

_FUNCTIONS = {("abs", 1), ("min", 2), ("max", 2)}
_OF_TEXT = ("contains", "startsWith", "endsWith")


def insertions(text: Text, method: Method, member: Member, contract: Contract) -> list[Insertion[Method]]:
    """None if no sentence can be put as Java."""
    if method.sites.entry is None or member.kind != "method" or member.type_parameters:
        return []
    entry = method.span.start + method.sites.entry
    names = [parameter.name for parameter in method.parameters]
    typed = dict(enumerate(zip(names, (parameter.type for parameter in member.parameters), strict=True)))
    typed[RESULT_AT] = "$result", member.type
    variables = {at: variable for at, variable in typed.items() if variable[1].is_plain}
    if variables.keys() <= {RESULT_AT} or not (breaches := list(_breaches(contract, variables))):
        return []
    twin = f"$body{entry}"
    call = f"{twin}({', '.join(names)});"
    if RESULT_AT in variables:
        result, call, end = member.type.erased_name, f"{member.type.erased_name} $result = {call}", "$result"
    else:
        result, end = ("void", "") if member.type.name == "void" else ("Object", "null")
    parts: list[str | Question[Method]] = [f" {call} boolean $broken;"]
    for breach in breaches:
        parts += [f" $broken = {breach}; if (", Question("$broken", method), ") {}"]
    header = text.slice(Span(method.name_span.end, entry))
    parts.append(f" return {end}; }} private {'static ' * method.static}{result} {twin}{header}")
    return [(entry, part) for part in parts]


def _breaches(contract: Contract, variables: _Variables) -> Iterator[str]:
    """For each sentence, when a call that has returned breaks it. Examples need no solver."""
    allowed = []
    for clause in contract:
        if isinstance(clause.outcome, Throws | Forbids):
            with suppress(Undecided):
                allowed.append(_condition(clause.when, variables, False))
    for clause in contract:
        if clause.strength != "example" and (broken := _broken(clause)):
            with suppress(Undecided):
                others = [] if isinstance(clause.outcome, Throws) else allowed
                yield " && ".join([*others, _condition(broken, variables, True)])


def _broken(clause: Clause) -> Term | None:
    match clause.outcome:
        case Throws():
            return clause.when
        case Returns(value):
            return both(clause.when, negation(apply("==", RESULT, value)))
        case Satisfies(claim):
            return both(clause.when, negation(claim))
    return None


def _condition(term: Term, variables: _Variables, wanted: bool) -> str:
    """Java that is true only where the term has the wanted truth. Raises `Undecided`."""
    if term.op == "not":
        return _condition(term.parts[0], variables, not wanted)
    if term.op not in ("and", "or"):
        return f"{'' if wanted else '!'}({_java(term, variables)})"
    if (term.op == "and") == wanted:
        return f"({' && '.join(_condition(part, variables, wanted) for part in term.parts)})"
    ways = []
    for part in term.parts:  # one is enough, so those that cannot be written are no loss
        with suppress(Undecided):
            ways.append(_condition(part, variables, wanted))
    if not ways:
        raise Undecided
    return f"({' || '.join(ways)})"


def _java(term: Term, variables: _Variables) -> str:
    op = term.op
    if op == "constant":
        return _literal(term.value)
    if op == "argument" and isinstance(term.value, int) and term.value in variables:
        return variables[term.value][0]
    if op in ("and", "or", "not"):
        return _condition(term, variables, True)
    parts = [_java(part, variables) for part in term.parts]
    types = [_type_of(part, variables) for part in term.parts]
    if op == "size" and types[0] and not types[0].primitive:
        return f"{parts[0]}.length{'' if types[0].dimensions else '()'}"
    if op == "==" and NULL in term.parts and not any(type_ and type_.is_primitive for type_ in types):
        return f"({parts[0]} == {parts[1]})"
    if types == [STRING, STRING] and op in ("==", *_OF_TEXT):
        return f"{parts[0]}.{'equals' if op == '==' else op}({parts[1]})"
    if NULL in term.parts or any(type_ and not type_.primitive for type_ in types):
        raise Undecided
    if op in ("==", *ORDERINGS):
        return f"({parts[0]} {op} {parts[1]})"
    if op in ("+", "-", "*", "/", "%"):
        return f"(1L * {parts[0]} {op} {parts[1]})"  # a sentence's ints do not overflow
    if op == "divisible":
        return f"({parts[0]} % {parts[1]} == 0)"
    if (op, len(parts)) in _FUNCTIONS:
        return f"java.lang.Math.{op}({', '.join(parts)})"
    raise Undecided


def _type_of(term: Term, variables: _Variables) -> JType | None:
    """None for null, and for a number or a truth that is no variable."""
    if term.op == "argument" and isinstance(term.value, int):
        return variables[term.value][1]
    return STRING if isinstance(term.value, str) else None


def _literal(value: object) -> str:
    if value is None or isinstance(value, bool | str):
        return json.dumps(value)  # JSON's escapes are Java's too
    if isinstance(value, int) and -(2**63) <= value < 2**63:
        return f"({int(value)}L)"
    if isinstance(value, float) and math.isfinite(value):
        return f"({value!r})"
    raise Undecided
