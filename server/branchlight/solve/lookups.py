"""Witnesses for lookups that find nothing.

`findById(id).orElseThrow(...)` or `.map(...)` holds no branch, and yet its author would test both outcomes.
"""

import re
from collections.abc import Iterator, Sequence

from branchlight.candidate.nodes import Answer, Candidate, Stub
from branchlight.candidate.tree import places, put
from branchlight.candidate.types import Member, simple_name
from branchlight.jvm.outcome import Observation, Run
from branchlight.solve.confirm import flaw_of
from branchlight.solve.goals import GoalTable
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.plain_values import PlainValues
from branchlight.solve.results import Witness, Wording
from branchlight.solve.runner import Runner
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.search.feedback import without_idle_answers
from branchlight.solve.values.replies import with_replies
from branchlight.source.identifiers import words
from branchlight.source.structure import Method

_OPTIONAL = "java.util.Optional"
_GOES_ON = r"\([^;]*\.(?:orElseThrow|map|flatMap|ifPresent|ifPresentOrElse)\("


def failed_lookups(
    witnesses: Sequence[Witness], factory: CandidateFactory, table: GoalTable, runner: Runner
) -> list[Witness]:
    """One for each place that then throws, or lambda that is then skipped, unless a witness shows that."""
    tries = [(*each, witness) for witness in witnesses for each in _variants(witness.candidate, factory)]
    tries.sort(key=lambda each: price(each[0]))

    def course(candidate: Candidate, run: Run | Observation) -> object:
        return run.thrown.site if run.thrown else (candidate.act.member, run.hits & table.statements)

    shown = {course(each.candidate, each.observation) for each in witnesses}
    chosen = []
    for (candidate, lookup, origin), run in zip(tries, runner.run([each[0] for each in tries]), strict=True):
        thrown = run.thrown if run.ending == "threw" else None
        # The call may now get further, to a mock that was never told what to answer.
        throws = thrown and thrown.deliberate and thrown.type != "java.lang.NullPointerException"
        skips = run.ending == "returned" and origin.observation.hits & table.statements & ~run.hits
        if (throws or skips) and course(candidate, run) not in shown:
            shown.add(course(candidate, run))
            chosen.append((without_idle_answers(candidate, run), lookup))
    found = []
    for (candidate, lookup), seen in zip(chosen, runner.observe([each for each, _ in chosen]), strict=True):
        entered = [goal for goal in table.goals(seen.hits) if isinstance(goal, Method)]
        called = tuple(method for method in entered if method.name == candidate.act.member.name)[:1]
        if called and not flaw_of(seen):
            behaviour = f"throws {re.split(r'[.$]', seen.thrown.type)[-1]}" if seen.thrown else ""
            noun = thing_found_by(lookup)
            wording = Wording(
                "", behaviour, f"{noun} is not found" if noun else f"{lookup.name} finds nothing"
            )
            found.append(Witness(candidate, seen, table.path(seen.trace), called, wording=wording))
    return found


def thing_found_by(method: Member) -> str | None:
    """In words, if its class says what it is: "audit record"."""
    type_ = next(iter(method.type.arguments), method.type) if method.type.name == _OPTIONAL else method.type
    if type_.variable or type_.dimensions or type_.primitive or type_.name.startswith("java."):
        return None
    return " ".join(words(simple_name(type_.name))[-3:])


def _variants(candidate: Candidate, factory: CandidateFactory) -> Iterator[tuple[Candidate, Member]]:
    code = factory.usage.reached_from(candidate.act.member).text
    for place in places(candidate):
        for answer in place.value.answers if isinstance(place.value, Stub) else ():
            name = answer.method.name
            looks_up = isinstance(answer, Answer) and answer.method.type.name == _OPTIONAL
            if looks_up and re.search(rf"\.{re.escape(name)}{_GOES_ON}", code):
                assert isinstance(place.value, Stub)
                nothing = Answer(answer.method, PlainValues(factory).default(answer.method.type))
                yield put(candidate, place.route, with_replies(place.value, [nothing])), answer.method
