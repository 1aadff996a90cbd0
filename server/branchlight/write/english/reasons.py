"""Why a case goes as it does, for its intent and its name."""

import math
import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

from branchlight.candidate.nodes import Literal, Null, Same, Throw
from branchlight.candidate.tree import has_mocks, walk
from branchlight.jvm.outcome import SeenNull, Thrown
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.source.structure import Branch
from branchlight.write.english.conditions import Conditions
from branchlight.write.english.givens import Given, Givens
from branchlight.write.english.outcome_text import simple_name
from branchlight.write.english.path_text import branches_taken
from branchlight.write.english.phrases import Phrase, plain
from branchlight.write.english.raising import Raising, raising_of
from branchlight.write.english.words import with_article
from branchlight.write.expect.documented import method_called
from branchlight.write.expect.expectation import Expectation
from branchlight.write.render.block import Block, Expression

_NULL_POINTER = "java.lang.NullPointerException"
_DEMAND = re.compile(r"\b(must|should|can|cannot|may|expected|required?|needs?|only|please)\b", re.IGNORECASE)
_MALFORMED = re.compile(r"(NumberFormat|\w*Parse|\w*Syntax|Malformed\w*)Exception")
_MOST_OTHERS = 12


@dataclass(frozen=True, slots=True)
class Reasons:
    causes: tuple[Phrase, ...]
    """The one or two that the intent gives."""
    others: tuple[Phrase, ...]
    """By which a name could tell this case from the rest."""
    branch: str
    """The first that is a branch, or nothing."""


def reasons_for(
    subject: Subject,
    block: Block,
    witness: Witness,
    expectation: Expectation,
    variables: Mapping[int, Expression],
) -> Reasons:
    return _Reasoner(subject, block, witness, expectation, variables).reasons()


class _Reasoner:
    def __init__(
        self,
        subject: Subject,
        block: Block,
        witness: Witness,
        expectation: Expectation,
        variables: Mapping[int, Expression],
    ) -> None:
        self._file, self._witness, self._expectation = subject.file, witness, expectation
        self._conditions = Conditions(subject.file)
        self._called = method_called(subject, witness.candidate.act.member)
        self._givens = Givens(block, witness.candidate, variables)
        self._has_mocks = has_mocks(witness.candidate)
        self._remarkable = self._givens.remarkable()
        self._texts = [each for each in self._remarkable if each.is_text and not self._has_mocks]
        result = witness.observation.result
        gives_nothing = (
            result is None
            or isinstance(result, SeenNull)
            or (isinstance(result, Literal) and not result.value)
        )
        is_bare = gives_nothing or not witness.candidate.act.arguments
        self._novelty = [*filter(None, [self._givens.novelty()])] if is_bare else []
        """That an object is new explains only why it has nothing to give."""
        parts = list(walk(witness.candidate))
        self._has_nan = any(
            isinstance(part, Literal) and isinstance(part.value, float) and math.isnan(part.value)
            for part in parts
        )
        self._throws = [part for part in parts if isinstance(part, Throw)]
        self._taken = dict.fromkeys(reversed(branches_taken(witness)))
        """The last first."""
        # A test that is only there to enter a method is not about what that method's helpers decide.
        self._goals = [goal for goal in witness.goals if isinstance(goal, Branch)]
        method = (
            self._goals[0].decision.method_key if self._goals else next((g.key for g in witness.goals), None)
        )
        self._own = self._taken_in(method)

    def reasons(self) -> Reasons:
        # "i is at least n" is true of every loop that ends.
        told = [each for each in self._about() if not self._is_routine(each)]
        thrown = self._witness.observation.thrown if self._expectation.thrown else None
        causes = _distinct(self._of_exception(thrown) if thrown else self._of_result(told))
        rest = list(dict.fromkeys([*told, *self._goals, *self._own, *self._taken]))[:_MOST_OTHERS]
        rest.sort(key=self._is_dull)
        seen = [each for each in rest if self._is_visible(each)]
        others = [self._say(each) for each in seen if not any(self._is_dull(each))]
        others += (plain(f"{simple_name(each.exception.type)} is thrown") for each in self._throws[:1])
        odd = [each for each in self._remarkable if not (each.is_text and self._has_mocks)]
        others += (said for each in odd for said in (each.said, *each.otherwise))
        others += [*map(self._say, seen), *(each.said for each in self._givens.arguments)]
        others += [*self._novelty * (not self._has_mocks), *map(self._say, rest)]
        branch = self._conditions.say(told[0], self._has_nan).prose if told else ""
        return Reasons(tuple(causes[:2]), tuple(others), branch)

    def _about(self) -> list[Branch]:
        own = self._own
        about = sorted(self._goals or own, key=self._is_dull)[:1]
        if about and self._is_routine(about[0]):
            about = sorted([*about, *own], key=self._is_dull)[:1]
        # What the method decided last may be why the outcome is what it is. If it then left, it is.
        for last in (
            (*own[:1], *self._taken_in(self._called.key if self._called else None)[:1]) if about else ()
        ):
            if not self._is_routine(last) and all(last.decision != each.decision for each in about):
                leads = self._conditions.leaves(last) and (last in own or any(self._is_dull(about[0])))
                about.insert(0 if leads else len(about), last)
        return about

    def _of_result(self, told: Sequence[Branch]) -> list[Phrase]:
        if likeness := self._likeness():
            return [likeness]
        seen = [each for each in told if self._is_visible(each)]
        said = [self._say(each) for each in seen if each is seen[0] or not any(self._is_dull(each))]
        if self._has_mocks:
            return said or [self._say(each) for each in told[:1] if self._goals]
        if told and told[0] in seen and (self._is_about_arguments(told[0]) or not self._texts):
            return said
        given = [each.said for each in self._remarkable if self._goals or each.is_edge]
        if given or said:
            return [*given[:1], *said, *given[1:]]
        if not self._witness.candidate.act.arguments and self._witness.observation.result is not None:
            return [Phrase(each.prose, "by default") for each in self._novelty]
        if self._goals and told and self._is_about_arguments(told[0]):
            names = re.findall(r"\w+", told[0].decision.condition)
            if asked := [each.said for each in self._givens.arguments if each.variable in names]:
                return asked
        # What only the code can see explains the case, but would be no name for it.
        hidden = [Phrase(self._say(each).prose, "") for each in told[:1] if self._goals]
        return (hidden and self._novelty) or hidden

    def _likeness(self) -> Phrase | None:
        """Of `equals` between two objects of one class, whichever field it came to last."""
        act, result = self._witness.candidate.act, self._witness.observation.result
        if act.member.signature != "equals(Ljava/lang/Object;" or not isinstance(result, Literal):
            return None
        other = act.arguments[0]
        if not act.receiver or isinstance(other, Null | Same) or other.type.name != act.receiver.type.name:
            return None
        return plain("contents match" if result.value else "contents differ")

    def _is_about_arguments(self, branch: Branch) -> bool:
        names = set(re.findall(r"\w+", branch.decision.condition))
        own = self._called and branch in self._called.places
        return bool(own and self._called and any(each.name in names for each in self._called.parameters))

    def _of_exception(self, thrown: Thrown) -> list[Phrase]:
        deciding = {branch.decision.method_key for branch in self._taken}
        raising = raising_of(self._file, thrown, deciding)
        nulls = [each for each in self._givens.arguments if isinstance(each.value, Null)]
        is_about_null = thrown.type == _NULL_POINTER or "null" in (thrown.message or "").lower()
        guard = self._guard(raising) if raising and raising.is_own else None
        if guard and self._is_visible(guard) and self._conditions.is_decisive(guard, self._taken):
            own = self._called and guard in self._called.places
            if own or len(nulls) != 1 or not guard.decision.condition.endswith("null"):
                texts = [] if self._is_about_arguments(guard) else self._texts
                return [self._say(guard), *(each.said for each in texts)]
        checked, demand = (raising and raising.demand) or ("", None)
        if blamed := [each for each in self._givens.arguments if each.variable == checked and each.weight]:
            return [blamed[0].said]
        if demand and (self._has_mocks or (raising and raising.method == self._called)):
            return [demand]
        if len(nulls) == 1 and (is_about_null or nulls == self._remarkable):
            return [nulls[0].said]
        if self._throws and any(each.exception.type.name == thrown.type for each in self._throws):
            return [self._stub_throws()]
        given = [each.said for each in self._suspects(thrown, raising)]
        failure = (
            raising.failure if raising and not (raising.is_own or (given and thrown.deliberate)) else None
        )
        causes = [*given[:1], *filter(None, [failure or demand]), *given[1:2]]
        if complaint := _complaint(thrown):
            return [Phrase(causes[0].prose if causes else "", complaint), *causes[1:]]
        last = [self._say(guard)] if guard and self._conditions.leaves(guard) else []
        return causes or self._novelty or last

    def _guard(self, raising: Raising) -> Branch | None:
        last = self._taken_in(raising.method.key)[:1]
        return last[0] if last and not self._is_routine(last[0]) else None

    def _suspects(self, thrown: Thrown, raising: Raising | None) -> list[Given]:
        """The inputs that the message or the failing statement speaks of, and else the odd ones."""
        message = thrown.message or ""
        statement = raising.statement if raising and raising.method == self._called else ""

        def is_named(given: Given) -> bool:
            text = given.value.value if isinstance(given.value, Literal) else None
            quoted = isinstance(text, str) and len(text) > 1 and text in message
            name = rf"\b{re.escape(given.variable)}\b"
            return quoted or bool(given.weight and re.search(name, f"{message} {statement}"))

        named = list(filter(is_named, self._givens.arguments))
        odd = [] if self._has_mocks else [each for each in self._remarkable if each not in named]
        return [*sorted(named, key=lambda each: -each.weight), *odd]

    def _taken_in(self, method: str | None) -> list[Branch]:
        return [branch for branch in self._taken if branch.decision.method_key == method]

    def _say(self, branch: Branch) -> Phrase:
        if branch.decision.kind == "catch":
            return self._caught(branch)
        went_round = branch.decision.kind == "foreach" and branch.decision.branches[0] in self._taken
        said = self._conditions.tell(branch.decision.branches[0] if went_round else branch, self._has_nan)
        subject, _, rest = said.name.partition(" ")
        own = self._called and branch in self._called.places
        return Phrase(said.prose, f"{self._givens.nouns.get(subject, subject)} {rest}") if own else said

    def _caught(self, branch: Branch) -> Phrase:
        if len(self._throws) == 1:
            return self._stub_throws()
        texts = [each for each in self._remarkable if each.is_text] or [
            each for each in self._givens.arguments if each.is_text
        ]
        said = self._conditions.tell(branch)
        if len(texts) == 1 and _MALFORMED.fullmatch(branch.decision.condition.rpartition(".")[2]):
            name = self._givens.nouns.get(texts[0].variable, texts[0].variable or "input")
            return Phrase(f"{texts[0].said.prose}, which does not parse", f"{name} is malformed")
        return said

    def _stub_throws(self) -> Phrase:
        method, failure = self._throws[0].method.name, simple_name(self._throws[0].exception.type)
        return Phrase(f"{method} throws {with_article(failure)}", f"{method} throws")

    def _is_visible(self, branch: Branch) -> bool:
        """Among mocks, the objects that the code holds are those that the test has arranged."""
        return self._conditions.is_visible(branch, self._called, arranged=self._has_mocks)

    def _is_dull(self, branch: Branch) -> tuple[bool, bool, bool]:
        """It is true of most calls: a loop ran, a check was passed, something was there."""
        passed = self._conditions.passes_check(branch)
        return self._is_routine(branch), passed, self._say(branch).prose.endswith("is not null")

    def _is_routine(self, branch: Branch) -> bool:
        """Whether it is the condition of a loop that both ran and ended."""
        looping = branch.decision.kind in ("for", "while", "do", "foreach")
        return looping and all(outcome in self._taken for outcome in branch.decision.branches)


def _distinct(causes: Sequence[Phrase]) -> list[Phrase]:
    """Two things said of one subject, at two moments, would read as a contradiction."""
    subjects = [cause.prose.partition(" ")[0] for cause in causes]
    return [cause for at, cause in enumerate(causes) if subjects[at] not in subjects[:at]]


def _complaint(thrown: Thrown) -> str | None:
    """The exception's message, if it says in a few words what is wrong, and not what would be right."""
    message = (thrown.message or "") if thrown.deliberate else ""
    found = re.match(
        r"([A-Za-z]+(?: [A-Za-z]+){1,4}?)(?:[.!]?$|:| at (?:line|index|position|\d)| ['\"(\[])", message
    )
    return found[1] if found and not _DEMAND.search(found[1]) else None


def is_cryptic(reason: Phrase, parameters: Container[str]) -> bool:
    """It is about a local such as `i` or `it`, which means nothing in a test's name."""
    subject = re.match(r"([a-z]{1,2})\b", reason.name)
    return bool(subject and subject[1] not in parameters and subject[1] not in ("is", "id", "by", "no"))
