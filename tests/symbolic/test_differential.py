"""Random methods: the interpreter, the Z3 encoding and the prover must each agree with the JVM.

BRANCHLIGHT_TEST_SCALE multiplies the number of cases, and BRANCHLIGHT_TEST_SEED changes them.
"""

from collections.abc import Callable
from random import Random

import pytest

from branchlight.jvm.candidate import Candidate, Items, Literal
from branchlight.project.model import Project
from branchlight.solve.goals import GoalTable
from branchlight.solve.symbolic import inputs
from branchlight.solve.symbolic.host import SubjectHost
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.proof.statements import Flow
from branchlight.solve.symbolic.queries import Oracle
from branchlight.solve.symbolic.terms import integer
from tests.symbolic import duel
from tests.symbolic.lab import Lab, described
from tests.symbolic.programs import random_class

METHODS, CALLS = 40, 6


@pytest.mark.parametrize("seed", range(duel.SEED, duel.SEED + duel.SCALE))
def test_random_methods(lab: Lab, make_project: Callable[..., Project], seed: int) -> None:
    rng = Random(seed)
    sources = {"random/R.java": random_class(rng, "R", METHODS), "Driver.java": duel.DRIVER.read_bytes()}
    subject = lab.subjects(make_project(sources), "R.java")["R"]
    program, oracle, table = Program(SubjectHost(subject)), Oracle(0), GoalTable(subject)
    measured = {goal.key for goal in table.probe_of}
    candidates = list(duel.calls(subject, rng, CALLS))
    assert len(candidates) == METHODS * CALLS
    runs = zip(candidates, duel.on_jvm(subject, candidates), lab.run(subject, candidates), strict=True)
    admitted: set[str] = set()
    for candidate, result, run in runs:
        case = f"{described(candidate)} in {subject.file.path}"
        taken = {goal.key for goal in table.goals(run.hits)}
        outcome = inputs.run(program, inputs.Template(candidate, open=False), {})
        assert duel.on_engine(outcome) == result, case
        assert outcome.trace.hits.keys() & measured == taken, case
        assert duel.z3_agrees(oracle, outcome), case
        assert_prover_admits(program, oracle, candidate, taken - admitted)
        admitted |= taken


def assert_prover_admits(program: Program, oracle: Oracle, candidate: Candidate, taken: set[str]) -> None:
    """Even when told the inputs, the prover must allow each branch that they took."""
    member = candidate.act.member
    method = program.unit.classes[member.owner].methods[member.name][0]
    flow = Flow(program, member.owner, initialising=False)
    for parameter, argument in zip(method.all("parameters"), candidate.act.arguments, strict=True):
        value, type_ = integer(0), parameter.symbol.type
        if isinstance(argument, Literal):
            sort = argument.type.primitive or type_
            value = flow.convert(flow.constant(sort, argument.value), sort, type_, parameter)
        elif isinstance(argument, Items):
            value = flow.some_object()
            flow.assume(flow.length(value, "array").eq(len(argument.items)))
        flow.state.locals[parameter.symbol] = value
    flow.execute(method["body"])
    facts = [fact.variable.same(fact.meaning) for fact in flow.facts.values()]
    for goal in sorted(taken & flow.reached.keys()):
        assert not oracle.refutes([flow.reached[goal][0], *facts], 300_000), (goal, described(candidate))
