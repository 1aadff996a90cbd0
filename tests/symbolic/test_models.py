"""Every library model against the real method."""

import math
from collections.abc import Callable, Iterator
from random import Random

import pytest

from branchlight.candidate.arithmetic import from_bits
from branchlight.candidate.nodes import Candidate, Literal
from branchlight.candidate.types import BOXES, JType
from branchlight.jvm.javac.catalog import Catalog
from branchlight.project.modules import Project
from branchlight.solve.symbolic import inputs
from branchlight.solve.symbolic.host import SubjectHost
from branchlight.solve.symbolic.models import MODELS
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.queries import SmtSolver
from branchlight.solve.symbolic.values import Box
from tests.support import SCALE, SEED
from tests.symbolic import duel
from tests.symbolic.lab import Lab, described

CALLS = 12 * SCALE
BUILDER = "java.lang.StringBuilder"
GENERATED = ["java.lang.Math", "java.lang.String", BUILDER, "java.util.Arrays", *BOXES.values()]
GIVEN = {"java.lang.CharSequence": "java.lang.String", "java.lang.Object": "java.lang.String"}
"""What is passed for a parameter of these types."""


def wrappers(catalog: Catalog) -> Iterator[str]:
    """A static method for each model whose operands are primitives, boxes, strings and arrays of them."""
    for number, owner in enumerate(GENERATED):
        info = catalog.describe(owner)
        assert info
        for index, member in enumerate(catalog.members(JType(owner))):
            symbol = inputs.symbol_of(member)
            if member.kind == "field" or f"{owner}.{symbol.signature}" not in MODELS:
                continue
            types = [
                GIVEN.get(t.rstrip("[]"), t.rstrip("[]")) + "[]" * t.count("[") for t in symbol.parameters
            ]
            if any(t in ("java.util.Locale", BUILDER, "java.lang.String[]") for t in types):
                continue
            names = [f"({declared}) a{k}" for k, declared in enumerate(symbol.parameters)]
            parameters = [f"{type_} a{k}" for k, type_ in enumerate(types)]
            target = f"new {owner}" if member.kind == "constructor" else f"{owner}.{member.name}"
            start, changed = "", "a0" if types and types[0].endswith("]") else "null"
            if member.kind == "method" and not member.static:
                parameters.append(f"{'String' if owner == BUILDER else owner} given")
                start = f"var self = {'new StringBuilder(given)' if owner == BUILDER else 'given'};"
                target, changed = f"self.{member.name}", "self"
            call = f"{target}({', '.join(names)})"
            body = f"{call}; return {changed};" if member.type.name == "void" else f"return {call};"
            name = f"{info.simple_name}_{member.name.strip('<>')}_{number}_{index}"
            yield f"public static Object {name}({', '.join(parameters)}) {{ {start} {body} }}\n"


def differs_between_jdks(candidate: Candidate, outcome: inputs.Outcome, real: str) -> bool:
    if "copyOf" in candidate.act.member.name:  # which of two bad arguments is noticed first
        return outcome.ending == "threw" and real.startswith("throws")
    if isinstance(outcome.result, Box) and outcome.result.term.op == "opaque" and "Double" in real:
        last_digit = 1e-14  # of Math.sin and its like
        return math.isclose(
            outcome.result.term.value, from_bits("double", int(real.split()[1])), rel_tol=last_digit
        )
    values = [argument.value for argument in candidate.act.arguments if isinstance(argument, Literal)]
    # JDK 17 prints more digits of some large reals than it needs to.
    return real.startswith("text") and any(isinstance(v, float) and 1e9 < abs(v) < math.inf for v in values)


def test_every_model(lab: Lab, make_project: Callable[..., Project], monkeypatch: pytest.MonkeyPatch) -> None:
    sources = {
        "Driver.java": duel.DRIVER.read_bytes(),
        "library/Library.java": duel.DRIVER.with_name("Library.java").read_bytes(),
    }
    library = lab.subjects(make_project(sources), "Library.java")["Library"]
    sources["library/Calls.java"] = (
        f"package library;\npublic class Calls {{\n{''.join(wrappers(library.catalog))}}}".encode()
    )
    generated = lab.subjects(make_project(sources), "Calls.java")["Calls"]

    models, compared, used = dict(MODELS), set(), set()
    for name in models:
        monkeypatch.setitem(MODELS, name, lambda *given, name=name: used.add(name) or models[name](*given))
    rng, smt, differences = Random(SEED), SmtSolver(0), []
    for subject, each in ((library, 4 * CALLS), (generated, CALLS)):
        program, candidates = Program(SubjectHost(subject)), list(duel.calls(subject, rng, each))
        for number, (candidate, real) in enumerate(
            zip(candidates, duel.on_jvm(subject, candidates), strict=True)
        ):
            used.clear()
            outcome = inputs.run(program, inputs.Template(candidate, open=False), {})
            if outcome.trace.unmodelled or outcome.ending == "endless":
                continue  # the engine knows that it does not know
            compared |= {models[name].__code__ for name in used} | used
            agrees = duel.on_engine(outcome) == real or differs_between_jdks(candidate, outcome, real)
            if not agrees or (number % 6 == 0 and not duel.z3_agrees(smt, outcome)):
                differences.append(f"{described(candidate)}: {duel.on_engine(outcome)}, not {real}")
    assert not differences, "\n".join(differences)
    assert [name for name, function in models.items() if function.__code__ not in compared] == []
