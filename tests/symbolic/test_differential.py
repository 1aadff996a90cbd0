"""Random methods: the interpreter, the Z3 encoding and the prover must each agree with the JVM.

BRANCHLIGHT_TEST_SCALE multiplies the number of cases, and BRANCHLIGHT_TEST_SEED changes them.
"""

from collections.abc import Callable
from random import Random

import pytest

from branchlight.candidate.nodes import Candidate, Items, Literal
from branchlight.project.modules import Project
from branchlight.solve.goals import GoalTable
from branchlight.solve.symbolic import inputs
from branchlight.solve.symbolic.host import SubjectHost
from branchlight.solve.symbolic.messages import Follow
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.proof.flow import Flow
from branchlight.solve.symbolic.proof.paths import PathFlow
from branchlight.solve.symbolic.queries import SmtSolver
from branchlight.solve.symbolic.terms import Term, integer
from branchlight.solve.symbolic.tracer import Tracer
from branchlight.solve.symbolic.tree import Node
from tests.support import SCALE, SEED
from tests.symbolic import duel
from tests.symbolic.lab import Lab, described
from tests.symbolic.programs import random_class

METHODS, CALLS = 40, 6
LONGEST_PROVED = 30


@pytest.mark.parametrize("seed", range(SEED, SEED + SCALE))
def test_random_methods(lab: Lab, make_project: Callable[..., Project], seed: int) -> None:
    rng = Random(seed)
    sources = {"random/R.java": random_class(rng, "R", METHODS), "Driver.java": duel.DRIVER.read_bytes()}
    subject = lab.subjects(make_project(sources), "R.java")["R"]
    host = SubjectHost(subject, lab.solver.evaluator)
    program, smt, table = Program(SubjectHost(subject)), SmtSolver(0), GoalTable(subject)
    measured = {goal.key for goal in table.probe_of}
    candidates = list(duel.calls(subject, rng, CALLS))
    assert len(candidates) == METHODS * CALLS
    runs = zip(candidates, duel.on_jvm(subject, candidates), lab.run(subject, candidates), strict=True)
    admitted: set[str] = set()
    for number, (candidate, result, run) in enumerate(runs):
        case = f"{described(candidate)} in {subject.file.path}"
        taken = {goal.key for goal in table.goals(run.hits)}
        outcome = inputs.run(program, inputs.Template(candidate, open=False), {})
        assert duel.on_engine(outcome) == result, case
        assert outcome.trace.hits.keys() & measured == taken, case
        assert duel.z3_agrees(smt, outcome), case
        assert_prover_admits(program, smt, candidate, taken - admitted)
        admitted |= taken
        if number % 3 == 0:
            assert_path_is_followed(host, program, smt, candidate, measured)


def assert_prover_admits(program: Program, smt: SmtSolver, candidate: Candidate, taken: set[str]) -> None:
    """Even when told the inputs, the prover must allow each branch that they took."""
    flow = Flow(program, candidate.act.member.owner, initialising=False)
    facts = facts_of_call(program, flow, candidate)
    for goal in sorted(taken & flow.reached.keys()):
        assert not smt.refutes([flow.reached[goal][0], *facts], 300_000), (goal, described(candidate))


def assert_path_is_followed(
    host: SubjectHost, program: Program, smt: SmtSolver, candidate: Candidate, measured: set[str]
) -> None:
    """The tracer must see the JVM's trace, in order, and the prover must allow the path."""
    body = method_of(program, candidate).body
    assert body
    own = frozenset(body.goals[1:]) & measured
    tracer = Tracer(program, {}, Follow(body.key, own, (), open_end=True, divisions=False))
    inputs.run_with(tracer, inputs.Template(candidate, open=False))
    answer = host.trace(candidate, body.key)
    assert answer
    assert tuple(tracer.trace) == answer[1], described(candidate)
    if path := tracer.path[:LONGEST_PROVED]:
        flow = PathFlow(program, candidate.act.member.owner, path, own, initialising=False)
        facts = facts_of_call(program, flow, candidate)
        assert not smt.refutes([flow.arrivals[-1].guard, *facts], 300_000), (path, described(candidate))


def method_of(program: Program, candidate: Candidate) -> Node:
    member = candidate.act.member
    return program.unit.classes[member.owner].methods[member.name][0]


def facts_of_call(program: Program, flow: Flow, candidate: Candidate) -> list[Term]:
    method = method_of(program, candidate)
    for parameter, argument in zip(method.all("parameters"), candidate.act.arguments, strict=True):
        value, type_ = integer(0), parameter.symbol.type
        if isinstance(argument, Literal):
            sort = argument.type.primitive or type_
            value = flow.convert(flow.constant(sort, argument.value), sort, type_, parameter)
        elif isinstance(argument, Items):
            value = flow.some_object()
            flow.assume(flow.length(value, "array").eq(len(argument.items)))
        flow.state.variables[parameter.symbol] = value
    flow.execute(method["body"])
    return [fact.variable.same(fact.meaning) for fact in flow.facts.values()]
