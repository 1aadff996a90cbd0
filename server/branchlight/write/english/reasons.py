"""Why a case goes as it does, for its intent and its name."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

from branchlight.candidate.nodes import Constant, Literal, Null, Same
from branchlight.candidate.types import OBJECT, VOID, JType
from branchlight.jvm.outcome import Thrown
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.source.escapes import literal_text
from branchlight.source.identifiers import words
from branchlight.source.structure import Branch
from branchlight.write.english.course import FINDS, Course, gives_nothing
from branchlight.write.english.givens import Given, Givens
from branchlight.write.english.outcome_text import simple_name
from branchlight.write.english.phrases import Phrase, plain, spell
from branchlight.write.english.raising import Raising, raising_of
from branchlight.write.expect.expectation import Expectation
from branchlight.write.render.block import Block, Expression

_NULL_POINTER = "java.lang.NullPointerException"
_DEMAND = re.compile(r"\b(must|should|can|cannot|may|expected|required?|needs?|only|please)\b", re.IGNORECASE)
_GUESS = re.compile(
    r" (?:contains|starts with|ends with|has an? unclosed|has unclosed|has \d+ characters|mixes)"
)
"""Shapes that are true of a text, and may be beside the point."""
_FILLS = re.compile(r"(add|append|offer|push|put)(?![a-z])")
_LACKING = re.compile(r" (is null|is empty|is blank|has no \w+)$")
_PRESENT = re.compile(r" (is not (null|empty|blank)|has (text|length))$")
_NULL_TEST = re.compile(r"(\w+) [!=]= null")
_RETURNED = re.compile(r"\breturn\b([^;]*);")
_FEWEST_OPTIONAL = 3
_MOST_OTHERS = 12


@dataclass(frozen=True, slots=True)
class Reasons:
    causes: tuple[Phrase, ...]
    """The one or two that the intent gives."""
    others: tuple[Phrase, ...]
    """By which a name could tell this case from the rest."""
    branch: str
    """The first that is a branch, or nothing."""
    about: Branch | None
    """That branch."""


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
        self._course = course = Course(subject, witness, Givens(block, witness.candidate, variables))
        self._givens, self._conditions, self._called = course.givens, course.conditions, course.called
        self._has_mocks, self._remarkable = course.has_mocks, course.remarkable
        self._texts = [each for each in self._remarkable if each.is_text and not self._has_mocks]
        act = witness.candidate.act
        is_asked = all(isinstance(each, Literal | Null) for each in act.arguments)
        is_empty = act.receiver and gives_nothing(witness.observation) and is_asked
        is_bare = not act.arguments or (is_empty and _can_be_filled(subject, JType(act.member.owner)))
        self._novelty = [*filter(None, [self._givens.novelty()])] if is_bare else []
        """That an object is new explains only why it has nothing to give."""

    def reasons(self) -> Reasons:
        # "i is at least n" is true of every loop that ends.
        told = [each for each in self._course.about() if not self._course.is_routine(each)]
        thrown = self._witness.observation.thrown if self._expectation.thrown else None
        causes = _distinct(self._of_exception(thrown) if thrown else self._of_result(told))
        rest = list(dict.fromkeys([*told, *self._course.goals, *self._course.own, *self._course.taken]))[
            :_MOST_OTHERS
        ]
        rest.sort(key=lambda each: (each not in self._course.goals, self._course.rank(each)))
        seen = [each for each in rest if self._course.is_visible(each)]
        others = [self._course.say(each) for each in seen if not any(self._course.is_dull(each))]
        others += (plain(f"{simple_name(each.exception.type)} is thrown") for each in self._course.throws[:1])
        odd = [each for each in self._remarkable if not (each.is_text and self._has_mocks)]
        others += (said for each in odd for said in (each.said, *each.otherwise))
        others += [*map(self._course.say, seen), *(each.said for each in self._givens.arguments)]
        others += [*self._novelty * (not self._has_mocks), *map(self._course.say, rest)]
        branch = self._conditions.say(told[0], self._course.has_nan).prose if told else ""
        return Reasons(tuple(causes[:2]), tuple(others), branch, next(iter(told), None))

    def _of_result(self, told: Sequence[Branch]) -> list[Phrase]:
        if likeness := self._likeness():
            return [likeness]
        seen = [each for each in told if self._course.is_visible(each)]
        said = [*map(self._course.say_whole, seen[:1])]
        more = (self._course.say(each) for each in seen[1:] if not any(self._course.is_dull(each)))
        said += (each for each in more if each.prose not in said[0].prose)
        if self._has_mocks:
            return self._with_failure(told, self._what_is_given(told) or said or self._unseen(told))
        if told and told[0] in seen and (self._course.is_about_arguments(told[0]) or not self._texts):
            return self._by_value(told[0]) or said
        given = [self._pointed(each, told) for each in self._remarkable if self._course.goals or each.is_edge]
        if given or said:
            return [*given[:1], *said, *given[1:]]
        if self._is_plain_question():
            return [self._givens.arguments[0].said]
        if not self._witness.candidate.act.arguments and self._witness.observation.result is not None:
            return [Phrase(each.prose, "by default") for each in self._novelty]
        if self._course.goals and told and self._course.is_about_arguments(told[0]):
            names = re.findall(r"\w+", told[0].decision.condition)
            if asked := [each.said for each in self._givens.arguments if each.variable in names]:
                return asked
        # What only the code can see explains the case, but would be no name for it.
        hidden = [Phrase(self._course.say(each).prose, "") for each in told[:1] if self._course.goals]
        return (hidden and self._novelty) or [
            each for each in hidden if not is_cryptic(plain(each.prose), ())
        ]

    def _is_plain_question(self) -> bool:
        """It says yes or no of one argument, and has no branch to name."""
        result, arguments = self._witness.observation.result, self._witness.candidate.act.arguments
        is_answer = isinstance(result, Literal) and isinstance(result.value, bool)
        return is_answer and not self._course.taken and len(arguments) == len(self._givens.arguments) == 1

    def _what_is_given(self, told: Sequence[Branch]) -> list[Phrase]:
        """Of a chain of checks for null, one that finds null is no more the cause than the others."""
        given = {each.variable: isinstance(each.value, Null) for each in self._givens.arguments}
        tests = (
            (_NULL_TEST.fullmatch(each.decision.condition) for each in self._called.branches)
            if self._called
            else ()
        )
        optional = list(dict.fromkeys(test[1] for test in tests if test and test[1] in given))
        tested = _NULL_TEST.fullmatch(told[0].decision.condition) if told else None
        if not tested or not given.get(tested[1]) or len(optional) < 2:
            return []
        present = [name for name in optional if not given[name]]
        if len(present) == 1 and len(optional) >= _FEWEST_OPTIONAL:
            return [Phrase(f"only {present[0]} is given", f"{present[0]} is given")]
        if present:
            return []
        return [
            plain(
                f"{' and '.join(optional)} are null"
                if len(optional) == 2
                else "no optional argument is given"
            )
        ]

    def _unseen(self, told: Sequence[Branch]) -> list[Phrase]:
        """A helper has its own names for what the caller gave, or did not give."""
        if not (told and (self._course.goals or self._course.is_way_out(told[0]))):
            return []
        said = self._course.say(told[0])
        missing = [each.said for each in self._givens.arguments if each.is_edge]
        if len(missing) == 1 and _LACKING.search(said.prose):
            return missing
        return [Phrase(said.prose, "") if _PRESENT.search(said.prose) else said]

    def _with_failure(self, told: Sequence[Branch], said: list[Phrase]) -> list[Phrase]:
        """A collaborator's failure is the story, unless the test is about what is then decided."""
        if not self._course.throws or not any(each.decision.kind == "catch" for each in self._course.taken):
            return said
        order = list(self._course.taken)
        caught = max(at for at, each in enumerate(order) if each.decision.kind == "catch")
        goes_on = told and order.index(told[0]) < caught and self._conditions.asks_collaborator(told[0])
        return [*said[:1], self._course.stub_throws()] if goes_on else [self._course.stub_throws(), *said]

    def _by_value(self, branch: Branch) -> list[Phrase]:
        """`c <= 'f'` does not give 15, though 'f' does."""
        result, method = self._witness.observation.result, self._file.method_of(branch)
        if not isinstance(result, Literal) or isinstance(result.value, bool) or result.value == "":
            return []
        text = self._file.text.content
        start = max(text.rfind(mark, method.span.start, branch.span.start) for mark in ";{}")
        returned = _RETURNED.search(text, start, method.span.end)
        formula = text[max(returned.start(1), branch.span.end) : returned.end(1)] if returned else ""
        names = set(re.findall(r"\w+", branch.decision.condition))
        asked = [each for each in self._givens.arguments if each.variable in names]
        if (
            len(asked) != 1
            or not isinstance(asked[0].value, Literal)
            or not re.search(" [<>]=? ", branch.decision.condition)
        ):
            return []
        parts = re.findall(r"\w+", formula)
        is_worked_out = str(result.value) not in parts and result.value != asked[0].value.value
        return [asked[0].said] if asked[0].variable in parts and is_worked_out else []

    def _pointed(self, given: Given, told: Sequence[Branch]) -> Phrase:
        """Of a text, the character that the test's branch looks for."""
        seen = self._witness.observation
        is_negative = isinstance(seen.result, Literal) and seen.result.value == -1
        is_refused = "unclosed" in given.said.name and (is_negative or gives_nothing(seen))
        if not given.is_text or is_refused or not _GUESS.search(given.said.name):
            return given.said
        sought = (each for branch in (*told, *self._course.goals) if (each := _character_sought(branch)))
        name = next(sought, None)
        return Phrase(given.said.prose, f"{_GUESS.split(given.said.name)[0]} has {name}" if name else "")

    def _likeness(self) -> Phrase | None:
        """Of `equals` between two objects of one class, whichever field it came to last."""
        act, result = self._witness.candidate.act, self._witness.observation.result
        if act.member.signature != "equals(Ljava/lang/Object;" or not isinstance(result, Literal):
            return None
        other = act.arguments[0]
        if isinstance(other, Constant) and other == act.receiver:
            return Phrase("it is given the same object", "given the same object")
        if not act.receiver or isinstance(other, Null | Same) or other.type.name != act.receiver.type.name:
            return None
        return plain("fields match" if result.value else "fields differ")

    def _of_exception(self, thrown: Thrown) -> list[Phrase]:
        deciding = {branch.decision.method_key for branch in self._course.taken}
        raising = raising_of(self._file, thrown, deciding)
        nulls = [each for each in self._givens.arguments if isinstance(each.value, Null)]
        is_about_null = thrown.type == _NULL_POINTER or "null" in (thrown.message or "").lower()
        guard = self._guard(raising) if raising and raising.is_own else None
        if (
            guard
            and self._course.is_visible(guard)
            and self._conditions.is_decisive(guard, self._course.taken)
        ):
            own = self._called and guard in self._called.places
            if own or len(nulls) != 1 or not guard.decision.condition.endswith("null"):
                return self._of_guard(guard)
        checked, demand = (raising and raising.demand) or ("", None)
        if blamed := [each for each in self._givens.arguments if each.variable == checked and each.weight]:
            return [blamed[0].said]
        if demand and (self._has_mocks or (raising and raising.method == self._called)):
            lookup = FINDS.fullmatch(demand.name)
            return [(self._course.found(lookup[1], found=False) if lookup else None) or demand]
        if len(nulls) == 1 and (is_about_null or nulls == self._remarkable):
            return [nulls[0].said]
        if self._course.throws and any(
            each.exception.type.name == thrown.type for each in self._course.throws
        ):
            return [self._course.stub_throws()]
        if self._has_mocks and guard and self._course.blocks.leaves(guard) and not self._remarkable:
            return [self._course.say(guard)]
        given = [each.said for each in self._suspects(thrown, raising)]
        failure = (
            raising.failure if raising and not (raising.is_own or (given and thrown.deliberate)) else None
        )
        causes = [*given[:1], *filter(None, [failure or demand]), *given[1:2]]
        if complaint := _complaint(thrown):
            return [Phrase(causes[0].prose if causes else "", complaint), *causes[1:]]
        last = [self._course.say(guard)] if guard and self._course.blocks.leaves(guard) else []
        return causes or self._novelty or last

    def _of_guard(self, guard: Branch) -> list[Phrase]:
        """A check inside another holds only for some texts, so the text is given too."""
        said = self._course.say_whole(guard)
        if not self._course.is_about_arguments(guard):
            return [said, *(each.said for each in self._texts)]
        if len(self._texts) != 1 or not self._course.blocks.is_nested(guard):
            return [said]
        text = self._texts[0].said
        subject, _, rest = said.name.partition(" ")
        both = f"{text.name} and {rest}" if text.name.startswith(f"{subject} starts with") else said.name
        return [Phrase(f"{text.prose}, so that {said.prose}", both)]

    def _guard(self, raising: Raising) -> Branch | None:
        last = self._course.taken_in(raising.method.key)[:1]
        return last[0] if last and not self._course.is_routine(last[0]) else None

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


def _can_be_filled(subject: Subject, type_: JType) -> bool:
    """Whether a caller puts anything into such an object once it is made."""
    methods = (each for each in subject.catalog.members(type_) if each.kind == "method" and not each.static)
    own = (each for each in methods if each.owner != OBJECT.name and each.visibility != "private")
    return any(each.type == VOID or _FILLS.match(each.name) for each in own)


def _distinct(causes: Sequence[Phrase]) -> list[Phrase]:
    """Two things said of one subject, at two moments, would read as a contradiction."""
    subjects = [cause.prose.partition(" ")[0] for cause in causes]
    return [cause for at, cause in enumerate(causes) if subjects[at] not in subjects[:at]]


def _complaint(thrown: Thrown) -> str | None:
    """The exception's message, if it says in a few words what is wrong, and not what would be right."""
    message = (thrown.message or "") if thrown.deliberate else ""
    found = re.match(
        r"([A-Za-z]+(?: [A-Za-z]+){1,4}?)(?:[.!]?$|:|\.? at (?:line|index|position|\d)| ['\"(\[])", message
    )
    if not found or _DEMAND.search(found[1]) or set(words(found[1])) <= set(words(thrown.type)):
        return None
    return found[1]


def _character_sought(branch: Branch) -> str | None:
    """In words, if the branch is taken on meeting it."""
    condition, holds = branch.decision.condition, branch.outcome == "true"
    if kind := re.search(r"\bis(Whitespace|Digit|Letter)\(", condition):
        return kind[1] if holds else None
    test = re.search(r"([=!])= '(.+)'$", condition)
    arm = re.fullmatch(r"case '(\\?.)'", branch.outcome)
    sought = arm[1] if arm else test[2] if test and holds == (test[1] == "=") else ""
    return spell(literal_text(sought)) if sought and not sought.isalnum() else None


def is_cryptic(reason: Phrase, parameters: Container[str]) -> bool:
    """It is about a local such as `i` or `it`, which means nothing in a test's name."""
    subject = re.match(r"([a-z]{1,2})\b", reason.name)
    return bool(subject and subject[1] not in parameters and subject[1] not in ("is", "id", "by", "no"))
