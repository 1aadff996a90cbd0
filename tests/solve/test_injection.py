"""A bean gets each of its mocks once."""

from branchlight.candidate.nodes import Answer, Call, Candidate, Injected, Literal, Prepared, Step, Stub
from branchlight.candidate.types import VOID, JType, Member, Parameter
from branchlight.solve.minimize.complete import injected_once

BEAN, STORE, INT = JType("demo.Desk"), JType("demo.Store"), JType("int")


def member(name, kind, type_, *parameters):
    return Member(
        BEAN.name, name, "()V", kind, type_, tuple(Parameter("it", each, {}) for each in parameters)
    )


def test_a_mock_that_a_setter_puts_in_becomes_the_injected_one():
    made, field = Call(BEAN, member("<init>", "constructor", BEAN), None, ()), member("store", "field", STORE)
    bare, answering = (
        Stub(STORE, (), True),
        Stub(STORE, (Answer(member("size", "method", INT), Literal(INT, 3)),), True),
    )
    limit = Step(member("setLimit", "method", VOID, INT), (Literal(INT, 5),))
    steps = Step(member("setStore", "method", VOID, STORE), (answering,)), limit

    def calling(receiver):
        return Candidate(Call(INT, member("count", "method", INT), receiver, ()))

    twice = calling(Prepared(Injected(made, (Step(field, (bare,)),)), steps))
    assert injected_once(twice) == [calling(Prepared(Injected(made, (Step(field, (answering,)),)), (limit,)))]
