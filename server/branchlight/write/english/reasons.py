"""Why a case goes as it does, for its intent and its name."""

import math
import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

from branchlight.candidate.nodes import Answer, Literal, Null, Same, Throw
from branchlight.candidate.tree import has_mocks, walk
from branchlight.jvm.outcome import Observation, Thrown
from branchlight.solve.lookups import thing_found_by
from branchlight.solve.results import Bearing, Witness
from branchlight.solve.subject import Subject
from branchlight.source.escapes import literal_text
from branchlight.source.identifiers import words
from branchlight.source.structure import Branch
from branchlight.write.english.conditions import Conditions
from branchlight.write.english.givens import Given, Givens
from branchlight.write.english.outcome_text import simple_name
from branchlight.write.english.path_text import branches_taken
from branchlight.write.english.phrases import Phrase, plain, spell
from branchlight.write.english.raising import Raising, raising_of
from branchlight.write.english.words import with_article
from branchlight.write.expect.commands import is_query
from branchlight.write.expect.documented import method_called
from branchlight.write.expect.expectation import Expectation, is_default
from branchlight.write.render.block import Block, Expression

_NULL_POINTER = "java.lang.NullPointerException"
_DEMAND = re.compile(r"\b(must|should|can|cannot|may|expected|required?|needs?|only|please)\b", re.IGNORECASE)
_MALFORMED = re.compile(r"(NumberFormat|\w*Parse|\w*Syntax|Malformed\w*)Exception")
_FINDS = re.compile(r"(\w+) finds (nothing|something)")
_GUESS = re.compile(
    r" (?:contains|starts with|ends with|has an? unclosed|has unclosed|has \d+ characters|mixes)"
)
"""Shapes that are true of a text, and may be beside the point."""
_COLLABORATOR = re.compile(
    r"^[a-z]\w*(Service|Repository|D[aA][oO]|Facade|Registry|Manager) (?!is (not )?(null|present))"
)
_LACKING = re.compile(r" (is null|is empty|is blank|has no \w+)$")
_PRESENT = re.compile(r" (is not (null|empty|blank)|has (text|length))$")
_NULL_TEST = re.compile(r"(\w+) [!=]= null")
_RETURNED = re.compile(r"\breturn\b([^;]*);")
_FEWEST_OPTIONAL = 3
_LONGEST_CONJUNCTION = 40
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
        self._conditions = Conditions(subject.file)
        self._called = method_called(subject, witness.candidate.act.member)
        self._givens = Givens(block, witness.candidate, variables)
        self._has_mocks = has_mocks(witness.candidate)
        self._remarkable = list(filter(self._is_used, self._givens.remarkable()))
        self._texts = [each for each in self._remarkable if each.is_text and not self._has_mocks]
        is_bare = _gives_nothing(witness.observation) or not witness.candidate.act.arguments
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

    def _is_used(self, given: Given) -> bool:
        """A null is the cheapest thing to pass for a parameter that the method never looks at."""
        if not (self._called and isinstance(given.value, Null)):
            return True
        return (
            len(re.findall(rf"\b{re.escape(given.variable)}\b", self._file.text.slice(self._called.span)))
            != 1
        )

    def reasons(self) -> Reasons:
        # "i is at least n" is true of every loop that ends.
        told = [each for each in self._about() if not self._is_routine(each)]
        thrown = self._witness.observation.thrown if self._expectation.thrown else None
        causes = _distinct(self._of_exception(thrown) if thrown else self._of_result(told))
        rest = list(dict.fromkeys([*told, *self._goals, *self._own, *self._taken]))[:_MOST_OTHERS]
        rest.sort(key=lambda each: (each not in self._goals, self._rank(each)))
        seen = [each for each in rest if self._is_visible(each)]
        others = [self._say(each) for each in seen if not any(self._is_dull(each))]
        others += (plain(f"{simple_name(each.exception.type)} is thrown") for each in self._throws[:1])
        odd = [each for each in self._remarkable if not (each.is_text and self._has_mocks)]
        others += (said for each in odd for said in (each.said, *each.otherwise))
        others += [*map(self._say, seen), *(each.said for each in self._givens.arguments)]
        others += [*self._novelty * (not self._has_mocks), *map(self._say, rest)]
        branch = self._conditions.say(told[0], self._has_nan).prose if told else ""
        return Reasons(tuple(causes[:2]), tuple(others), branch, next(iter(told), None))

    def _about(self) -> list[Branch]:
        own = self._own
        about = sorted(self._goals or own, key=self._rank)[:1]
        if about and self._is_routine(about[0]):
            about = sorted([*about, *own], key=self._rank)[:1]
        exits = [each for each in self._taken if self._has_mocks and self._is_way_out(each)]
        if not about or self._is_routine(about[0]):
            return [*exits[:1], *about]
        if self._explains(about[0]):
            return about
        # What the method decided last may be why the outcome is what it is. If it then left, it is.
        is_weak = self._bearing(about[0]) == Bearing.NONE or any(self._is_dull(about[0]))
        if (
            is_weak
            and self._has_mocks
            and (last := next(iter(self._taken))) != about[0]
            and self._conditions.leaves(last)
        ):
            return [last, *about]
        for taken in (exits, own, self._taken_in(self._called.key if self._called else None)):
            for last in [each for each in taken if self._bearing(each) != Bearing.NONE][:1]:
                if not self._is_routine(last) and all(last.decision != each.decision for each in about):
                    leads = (last in exits or self._conditions.leaves(last)) and (last in own or is_weak)
                    if leads or not (self._has_mocks and about[0] in self._witness.flips):
                        about.insert(0 if leads else len(about), last)
        return about

    def _is_way_out(self, branch: Branch) -> bool:
        """But for it the call would have given something, or done something."""
        flip = self._witness.flips.get(branch)
        if not flip or not flip.rival or not _gives_nothing(flip.control) or _commands(flip.control):
            return False
        is_last = branch == next(iter(self._taken)) and self._conditions.leaves(branch)
        return is_last or (flip.rival.ending == "returned" and not _gives_nothing(flip.rival))

    def _bearing(self, branch: Branch) -> Bearing:
        flip = self._witness.flips.get(branch)
        return flip.bearing if flip else Bearing.DECIDES

    def _explains(self, branch: Branch) -> bool:
        """Either way the call returns, and a test can tell which way it went."""
        flip = self._witness.flips.get(branch)
        if not (flip and flip.rival and flip.rival.ending == flip.control.ending == "returned"):
            return False
        ours, theirs = flip.control, flip.rival
        return (
            ours.result != theirs.result or ours.state != theirs.state or _commands(ours) != _commands(theirs)
        )

    def _rank(self, branch: Branch) -> tuple[int, ...]:
        """The lowest names a test best."""
        (routine, passed, is_there), bearing = self._is_dull(branch), self._bearing(branch)
        is_hidden = self._has_mocks and not self._is_visible(branch)
        is_other = self._conditions.finds_another_value(branch)
        by_argument = self._has_mocks and self._is_about_arguments(branch)
        return (
            routine,
            bearing == Bearing.NONE,
            passed,
            is_hidden,
            is_other,
            not by_argument,
            -bearing,
            is_there,
        )

    def _of_result(self, told: Sequence[Branch]) -> list[Phrase]:
        if likeness := self._likeness():
            return [likeness]
        seen = [each for each in told if self._is_visible(each)]
        said = [self._say(each) for each in seen if each is seen[0] or not any(self._is_dull(each))]
        if self._has_mocks:
            return self._with_failure(told, self._what_is_given(told) or said or self._unseen(told))
        if told and told[0] in seen and (self._is_about_arguments(told[0]) or not self._texts):
            return self._by_value(told[0]) or said
        given = [self._pointed(each, told) for each in self._remarkable if self._goals or each.is_edge]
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
        return (hidden and self._novelty) or [
            each for each in hidden if not is_cryptic(plain(each.prose), ())
        ]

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
        if not (told and (self._goals or self._is_way_out(told[0]))):
            return []
        said = self._say(told[0])
        missing = [each.said for each in self._givens.arguments if each.is_edge]
        if len(missing) == 1 and _LACKING.search(said.prose):
            return missing
        return [Phrase(said.prose, "") if _PRESENT.search(said.prose) else said]

    def _with_failure(self, told: Sequence[Branch], said: list[Phrase]) -> list[Phrase]:
        """A collaborator's failure is the story, unless the test is about what is then decided."""
        if not self._throws or not any(each.decision.kind == "catch" for each in self._taken):
            return said
        order = list(self._taken)
        caught = max(at for at, each in enumerate(order) if each.decision.kind == "catch")
        goes_on = told and order.index(told[0]) < caught and self._conditions.asks_collaborator(told[0])
        return [*said[:1], self._stub_throws()] if goes_on else [self._stub_throws(), *said]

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
        return [asked[0].said] if asked[0].variable in parts and str(result.value) not in parts else []

    def _pointed(self, given: Given, told: Sequence[Branch]) -> Phrase:
        """Of a text, the character that the test's branch looks for."""
        if not given.is_text or not _GUESS.search(given.said.name):
            return given.said
        sought = (each for branch in (*told, *self._goals) if (each := _character_sought(branch)))
        name = next(sought, None)
        return Phrase(given.said.prose, f"{_GUESS.split(given.said.name)[0]} has {name}" if name else "")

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
                return [self._with_conjunct(guard), *(each.said for each in texts)]
        checked, demand = (raising and raising.demand) or ("", None)
        if blamed := [each for each in self._givens.arguments if each.variable == checked and each.weight]:
            return [blamed[0].said]
        if demand and (self._has_mocks or (raising and raising.method == self._called)):
            lookup = _FINDS.fullmatch(demand.name)
            return [(self._found(lookup[1], found=False) if lookup else None) or demand]
        if len(nulls) == 1 and (is_about_null or nulls == self._remarkable):
            return [nulls[0].said]
        if self._throws and any(each.exception.type.name == thrown.type for each in self._throws):
            return [self._stub_throws()]
        if self._has_mocks and guard and self._conditions.leaves(guard) and not self._remarkable:
            return [self._say(guard)]
        given = [each.said for each in self._suspects(thrown, raising)]
        failure = (
            raising.failure if raising and not (raising.is_own or (given and thrown.deliberate)) else None
        )
        causes = [*given[:1], *filter(None, [failure or demand]), *given[1:2]]
        if complaint := _complaint(thrown):
            return [Phrase(causes[0].prose if causes else "", complaint), *causes[1:]]
        last = [self._say(guard)] if guard and self._conditions.leaves(guard) else []
        return causes or self._novelty or last

    def _with_conjunct(self, guard: Branch) -> Phrase:
        """Of `a == null && b == null`, one half is not the cause."""
        said, earlier = self._say(guard), self._taken_in(guard.decision.method_key)[1:2]
        for other in earlier if self._has_mocks else ():
            between = self._file.text.content[other.span.end : guard.span.start]
            if between.strip("!() \t\r\n") == "&&" and not any(self._is_dull(other)):
                both = self._say(other) + "and" + said
                return Phrase(both.prose, both.name if len(both.name) <= _LONGEST_CONJUNCTION else said.name)
        return said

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

    def _behind(self, branch: Branch) -> Branch:
        """`removeUser` failed because of the last thing that it decided."""
        helper, order = self._conditions.helper_asked(branch), list(self._taken)
        earlier = order[order.index(branch) + 1 :] if helper and branch in self._taken else []
        inner = (each for each in earlier if self._file.method_of(each).name == helper)
        return next(
            (each for each in inner if self._conditions.leaves(each) and self._is_visible(each)), branch
        )

    def _say(self, branch: Branch) -> Phrase:
        branch = self._behind(branch)
        if branch.decision.kind == "catch":
            return self._caught(branch)
        went_round = branch.decision.kind == "foreach" and branch.decision.branches[0] in self._taken
        said = self._conditions.tell(branch.decision.branches[0] if went_round else branch, self._has_nan)
        if lookup := _FINDS.fullmatch(said.name):
            said = self._found(lookup[1], found=lookup[2] == "something") or said
        if self._has_mocks and self._is_about_arguments(branch) and said.name.endswith(" is not null"):
            said = Phrase(said.prose, said.name.removesuffix("not null") + "given")
        said = Phrase(said.prose, _COLLABORATOR.sub("", said.name) if self._has_mocks else said.name)
        if self._has_mocks and self._is_asked_again(branch):
            said = said + Phrase("when asked again", "on second check")
        subject, _, rest = said.name.partition(" ")
        own = self._called and branch in self._called.places
        return Phrase(said.prose, f"{self._givens.nouns.get(subject, subject)} {rest}") if own else said

    def _is_asked_again(self, branch: Branch) -> bool:
        """An earlier check of the very same thing went the other way."""
        order = list(self._taken)
        earlier = order[order.index(branch) + 1 :] if branch in self._taken else []
        return self._conditions.asks_collaborator(branch) and any(
            each.decision != branch.decision
            and each.decision.condition == branch.decision.condition
            and each.outcome != branch.outcome
            for each in earlier
        )

    def _found(self, method: str, *, found: bool) -> Phrase | None:
        """`find` finds nothing: "order is not found"."""
        called = (each for _, each, _ in self._witness.observation.stub_calls if each.name == method)
        noun = next(filter(None, map(thing_found_by, called)), None)
        if not noun:
            return None
        key = " ".join(words(method.partition("By")[2].removesuffix("IgnoreCase")))
        by = f" by {key}" if key not in ("", "id") and len(key.split()) <= 2 else ""
        return plain(f"{noun} is {'found' if found else 'not found'}{by}")

    def _caught(self, branch: Branch) -> Phrase:
        if self._throws:
            return self._stub_throws()
        texts = [each for each in self._remarkable if each.is_text] or [
            each for each in self._givens.arguments if each.is_text
        ]
        said = self._conditions.tell(branch)
        if len(texts) == 1 and _MALFORMED.fullmatch(branch.decision.condition.rpartition(".")[2]):
            name = self._givens.nouns.get(texts[0].variable, texts[0].variable or "input")
            return Phrase(f"{texts[0].said.prose}, which does not parse", f"{name} is malformed")
        answers = (each for each in walk(self._witness.candidate) if isinstance(each, Answer))
        missing = [each.method.name for each in answers if isinstance(each.value, Null)]
        if len(missing) == 1:
            return plain(f"{missing[0]} returns null")
        return self._remarkable[0].said if self._has_mocks and len(self._remarkable) == 1 else said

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


def _gives_nothing(seen: Observation) -> bool:
    return seen.result is None or is_default(seen.result)


def _commands(seen: Observation) -> list[object]:
    return [call for call in seen.stub_calls if not is_query(call[1])]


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
