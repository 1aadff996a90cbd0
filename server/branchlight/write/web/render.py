"""A row as a test that sends a request."""

from dataclasses import replace

from branchlight.candidate.nodes import Call
from branchlight.candidate.types import JType
from branchlight.project.conventions import Conventions, Style
from branchlight.project.libraries import TEST_ANNOTATIONS
from branchlight.solve.subject import Subject
from branchlight.write.english.inputs import Done, summarise
from branchlight.write.english.outcome_text import first_of
from branchlight.write.english.words import name_for
from branchlight.write.expect.expectation import Called
from branchlight.write.expect.interactions import watched
from branchlight.write.render.arrange import RECEIVER, Arrangement, Arranger, arrange_receiver
from branchlight.write.render.block import Block
from branchlight.write.render.defaults import pin
from branchlight.write.render.layout import JOINT, Line, call, flat
from branchlight.write.render.method import Body, Draft, Rendered, laid_out
from branchlight.write.render.scope import Scope
from branchlight.write.web.endpoints import MOCK_MVC
from branchlight.write.web.exchange import Exchange, Link, Matcher, Request
from branchlight.write.web.responses import REPORT

_SERVLET = MOCK_MVC.rpartition(".")[0]
_PAGING = "org.springframework.data.web.PageableHandlerMethodArgumentResolver"
_LONGEST_EXPECTED = 200


def render_exchange(
    subject: Subject, draft: Draft, name: str, scope: Scope, conventions: Conventions
) -> Rendered:
    exchange, witness = draft.exchange, draft.row.witness
    assert exchange
    block = Block(subject, scope, conventions.framework, draft.explicitness)
    block.warnings |= draft.suppressed
    annotation = f"@{scope.class_name(TEST_ANNOTATIONS[conventions.framework])}"
    arranger = Arranger(block, watched(subject, witness, exchange.effects))
    arrange_receiver(arranger, witness.candidate)
    arrangement = _arranged(arranger, witness.candidate.act, exchange.request)
    pin(block, witness.observation.pinned)
    body = _Body(block, witness.candidate.act, arrangement, exchange, conventions.style)
    comment = replace(draft.row.comment, inputs=arrangement.inputs, expected=body.expected)
    return laid_out(block, [Line(annotation)], name, comment, body, conventions)


def _arranged(arranger: Arranger, act: Call, request: Request) -> Arrangement:
    block, variables = arranger.block, arranger.variables
    for at in request.passed:
        variables[at] = arranger.named(act.arguments[at], name_for(act.member, at, act.arguments[at].type))
    setup = call(
        block.static(f"{_SERVLET}.setup.MockMvcBuilders", "standaloneSetup"), variables[RECEIVER].code
    )
    if request.paged:
        setup += call(f"{JOINT}.setCustomArgumentResolvers", f"new {block.scope.class_name(_PAGING)}()")
    mock_mvc = block.declare(JType(MOCK_MVC), block.reserve("mockMvc"), f"{setup}{JOINT}.build()")
    block.summary.pop()
    calls = _calls(arranger, f"{_SERVLET}.request.MockMvcRequestBuilders", (request.start, *request.parts))
    sent = f"{JOINT}.".join(calls)
    inputs = summarise([*block.summary, *(Done(flat(each)) for each in calls)])
    thrown = [JType("java.lang.Exception")]
    return Arrangement(call(f"{mock_mvc.code}.perform", sent), thrown, variables, arranger.stubs, inputs)


def _calls(arranger: Arranger, owner: str, links: tuple[Link, ...]) -> list[str]:
    """The first is of a static method of `owner`."""
    targets = [
        arranger.block.scope.static_method(owner, links[0].method),
        *(each.method for each in links[1:]),
    ]
    return [
        call(target, *(arranger.nested(value, "expected").code for value in each.arguments))
        for target, each in zip(targets, links, strict=True)
    ]


class _Body(Body):
    def __init__(
        self, block: Block, act: Call, arrangement: Arrangement, exchange: Exchange, style: Style
    ) -> None:
        self._matchers: tuple[Matcher, ...] = exchange.matchers
        self.expected = ""
        super().__init__(block, act, arrangement, exchange.effects, style)

    def _returns(self, arrangement: Arrangement) -> None:
        block = self._block
        block.thrown += arrangement.throws
        type_ = JType(f"{_SERVLET}.ResultActions")
        response = block.declare(type_, block.reserve("response"), arrangement.act).code
        self._section("Assert")
        owner = f"{_SERVLET}.result.MockMvcResultMatchers"
        matchers = [".".join(_calls(self._arranger, owner, each)) for each in self._matchers]
        self.expected = first_of(list(map(flat, matchers)), _LONGEST_EXPECTED)
        for matcher in matchers:
            block.run(call(f"{response}.andExpect", matcher))
        for check in self._expectation.checks:
            if isinstance(check, Called):
                self._verify(check)
            else:
                self._check(check, self._assertions.check(check))
        if not matchers:
            block.lines += map(Line, REPORT.replace("RESPONSE", response).splitlines())

    _completes = _returns
