"""Gives the same random inputs to the engine and to a real JVM."""

import math
import os
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from branchlight.candidate.arithmetic import FLOATS, RANGES, Number, from_bits, narrowing, to_bits
from branchlight.candidate.nodes import Call, Candidate, Items, Literal, Null, Value
from branchlight.candidate.types import BOXES, STRING, JType
from branchlight.solve.subject import Subject
from branchlight.solve.symbolic.inputs import Outcome
from branchlight.solve.symbolic.queries import SmtSolver
from branchlight.solve.symbolic.terms import Term, Variable, all_of, ordered
from branchlight.solve.symbolic.values import Array, Box, Builder, Datum, NullRef, Str

DRIVER = Path(__file__).with_name("Driver.java")
WORK = 50_000_000

_REALS = [
    0.0,
    -0.0,
    0.5,
    -0.5,
    1.5,
    2.5,
    0.1,
    0.49999999999999994,
    1e7,
    1e-3,
    2.0**31,
    -(2.0**63),
    1e300,
    5e-324,
]
_TEXTS = [
    "",
    "a",
    "ab",
    "Ab",
    " a b ",
    "a,b,,",
    ",",
    "aab",
    "12",
    "-7",
    "+",
    "2.5",
    "2147483648",
    "\ud83c\udf82",
]
_TEXTS += ["-2147483648", "9223372036854775807", "-9223372036854775808", "9223372036854775808", "\t", "é"]


def primitive(rng: Random, sort: str) -> Number:
    """Mostly small, or on an edge."""
    if sort == "boolean":
        return rng.random() < 0.5
    if sort in FLOATS:
        pool = [*_REALS, math.nan, math.inf, -math.inf, from_bits(sort, rng.getrandbits(64))]
        return narrowing(sort)(rng.choice([rng.choice(pool), rng.randint(-6, 6), rng.uniform(-300, 300)]))
    if sort == "char":
        return rng.choice(
            [ord(rng.choice("ab,Z5 \n")), rng.randrange(128), rng.choice([0xE9, 0xD83C, 0xDF82, 0xFFFF])]
        )
    low, high = RANGES[sort]
    edge = rng.choice([low, high, -1, 31, 32, 64, ord("a"), rng.randint(low, high)])
    return rng.choice([edge, rng.randint(-2, 6), rng.randint(0, 3)])


def argument(rng: Random, type_: JType) -> Value:
    if not type_.is_primitive and rng.random() < 0.06:
        return Null(type_)
    if type_.dimensions:
        return Items(type_, tuple(argument(rng, type_.element) for _ in range(rng.randrange(5))))
    if type_ == STRING:
        return Literal(
            type_, rng.choice([rng.choice(_TEXTS), "".join(rng.choices("ab, ", k=rng.randrange(5)))])
        )
    assert type_.primitive
    return Literal(type_, primitive(rng, type_.primitive))


def calls(subject: Subject, rng: Random, each: int) -> Iterator[Candidate]:
    """Of every public method of the subject's class."""
    info = subject.catalog.describe(f"{subject.file.package}.{subject.file.path.stem}")
    assert info
    for member in info.members:
        for _ in range(each if member.kind == "method" and member.visibility == "public" else 0):
            call = Call(member.type, member, None, ())
            yield Candidate(replace(call, arguments=tuple(argument(rng, p.type) for p in member.parameters)))


def on_jvm(subject: Subject, candidates: Sequence[Candidate]) -> list[str]:
    lines = [
        " ".join([c.act.member.owner, c.act.member.name, *map(_word, c.act.arguments)]) for c in candidates
    ]
    classpath = os.pathsep.join(map(str, subject.snapshot.classes))
    command = [
        subject.snapshot.jdk.java,
        "-XX:TieredStopAtLevel=1",
        "-Xmx256m",
        "-ea",
        "-cp",
        classpath,
        "Driver",
    ]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def on_engine(outcome: Outcome) -> str:
    """As the driver would print it."""
    if outcome.thrown:
        return f"throws {outcome.thrown.exception.class_}"
    return _shown(outcome.result) if outcome.ending == "returned" else f"{outcome.ending} {outcome.obstacle}"


def z3_agrees(smt: SmtSolver, outcome: Outcome) -> bool:
    """Whether Z3, given the inputs, derives the same path and the same result."""
    result = outcome.result.term if isinstance(outcome.result, Box) else outcome.result
    claims = [constraint.term for constraint in outcome.trace.constraints]
    claims += [result.same(result.value)] if isinstance(result, Term) else []
    terms = ordered(claims)
    given = [term.same(term.value) for term in terms if isinstance(term, Variable) or _is_free(term)]
    return bool(smt.refutes([*given, ~all_of(claims)], WORK))


def _is_free(term: Term) -> bool:
    return term.op == "opaque" or (term.op == "rem" and term.sort in FLOATS)


def _number(sort: str, value: Number) -> int:
    return to_bits(sort, value) if sort in FLOATS else int(value)


def _word(value: Value) -> str:
    if isinstance(value, Items):
        return "=" + ",".join(map(_word, value.items))
    if not isinstance(value, Literal):
        return "null"
    if isinstance(value.value, str):
        return "=" + ",".join(str(ord(unit)) for unit in value.value)
    return str(_number(value.type.primitive or "", value.value))


def _shown(value: Datum) -> str:
    match value:
        case Term():
            return f"{BOXES[value.sort]} {_number(value.sort, value.value)}"
        case Box():
            return _shown(value.term)
        case Builder():
            return _shown(value.content)
        case Str():
            return f"text {[ord(unit) for unit in value.text]}"
        case Array():
            assert len(value.items) == value.length.value
            return f"[{', '.join(map(_shown, value.items))}]"
    return "null" if isinstance(value, NullRef) else value.class_
