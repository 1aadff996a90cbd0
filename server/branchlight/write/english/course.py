"""The branches that a call took: which of them it is about, and each in the caller's words."""

import math
import re

from branchlight.candidate.nodes import Answer, Literal, Null, Throw
from branchlight.candidate.tree import has_mocks, walk
from branchlight.jvm.outcome import Observation
from branchlight.solve.lookups import thing_found_by
from branchlight.solve.results import Bearing, Witness
from branchlight.solve.subject import Subject
from branchlight.source.identifiers import words
from branchlight.source.structure import Branch
from branchlight.write.english.blocks import Blocks
from branchlight.write.english.conditions import conditions_of
from branchlight.write.english.givens import Given, Givens
from branchlight.write.english.outcome_text import simple_name
from branchlight.write.english.path_text import branches_taken
from branchlight.write.english.phrases import Phrase, plain
from branchlight.write.english.words import with_article
from branchlight.write.expect.commands import is_query
from branchlight.write.expect.documented import method_called
from branchlight.write.expect.expectation import is_default

_MALFORMED = re.compile(r"(NumberFormat|\w*Parse|\w*Syntax|Malformed\w*)Exception")
_COLLABORATOR = re.compile(
    r"^[a-z]\w*(Service|Repository|D[aA][oO]|Facade|Registry|Manager) (?!is (not )?(null|present))"
)
_QUERY = re.compile(r"(\w+)\.\w+\(\)")
_LONGEST_CONJUNCTION = 44
FINDS = re.compile(r"(\w+) finds (nothing|something)")


class Course:
    def __init__(self, subject: Subject, witness: Witness, givens: Givens) -> None:
        self._file, self._witness = subject.file, witness
        self.conditions = conditions_of(subject.file)
        self.blocks = Blocks(subject.file)
        self.called = method_called(subject, witness.candidate.act.member)
        self.givens = givens
        self.has_mocks = has_mocks(witness.candidate)
        self.remarkable = list(filter(self._is_used, self.givens.remarkable()))
        parts = list(walk(witness.candidate))
        self.has_nan = any(
            isinstance(part, Literal) and isinstance(part.value, float) and math.isnan(part.value)
            for part in parts
        )
        self.throws = [part for part in parts if isinstance(part, Throw)]
        self.taken = dict.fromkeys(reversed(branches_taken(witness)))
        """The last first."""
        # A test that is only there to enter a method is not about what that method's helpers decide.
        self.goals = [goal for goal in witness.goals if isinstance(goal, Branch)]
        method = (
            self.goals[0].decision.method_key if self.goals else next((g.key for g in witness.goals), None)
        )
        self.own = self.taken_in(method)
        self._said: dict[Branch, Phrase] = {}

    def about(self) -> list[Branch]:
        """The branches that explain the outcome, the best first."""
        return list(dict.fromkeys(map(self._cause_of, self._telling())))

    def _cause_of(self, branch: Branch) -> Branch:
        """`result.hasErrors()` holds because of the branch that put an error in."""
        asked = _QUERY.fullmatch(branch.decision.condition)
        names = [each.name for each in self.called.parameters] if self.called else []
        state = self._witness.observation.state
        changed = {names[s.index] for s in state if 0 <= s.index < len(names) and s.before != s.after}
        if not asked or asked[1] not in changed:
            return branch
        change = re.compile(rf"\b{asked[1]}\.(reject|add|put|set)")
        earlier = (each for each in self._before(branch) if change.search(self.blocks.code_entered(each)))
        return next(earlier, branch)

    def _before(self, branch: Branch) -> list[Branch]:
        """The latest first."""
        order = list(self.taken)
        return order[order.index(branch) + 1 :] if branch in self.taken else []

    def _telling(self) -> list[Branch]:
        own = self.own
        about = sorted(self.goals or own, key=self.rank)[:1]
        if about and self.is_routine(about[0]):
            about = sorted([*about, *own], key=self.rank)[:1]
        exits = [each for each in self.taken if self.has_mocks and self.is_way_out(each)]
        if not about or self.is_routine(about[0]):
            return [*exits[:1], *about]
        last = next(iter(self.taken), about[0])
        if (
            self.blocks.leaves(last)
            and last in own
            and self.blocks.passes_exit(about[0])
            and last != about[0]
        ):
            return [last, *about]
        if self._explains(about[0]):
            return about
        # What the method decided last may be why the outcome is what it is. If it then left, it is.
        is_weak = self._bearing(about[0]) == Bearing.NONE or any(self.is_dull(about[0]))
        is_exit = self.blocks.leaves(last) or self.blocks.chooses_exit(last)
        if is_weak and self.has_mocks and last != about[0] and is_exit:
            return [last, *about]
        for taken in (exits, own, self.taken_in(self.called.key if self.called else None)):
            for last in [each for each in taken if self._bearing(each) != Bearing.NONE][:1]:
                if not self.is_routine(last) and all(last.decision != each.decision for each in about):
                    leads = (last in exits or self.blocks.leaves(last)) and (last in own or is_weak)
                    if leads or not (self.has_mocks and about[0] in self._witness.flips):
                        about.insert(0 if leads else len(about), last)
        return about

    def is_way_out(self, branch: Branch) -> bool:
        """But for it the call would have given something, or done something."""
        flip = self._witness.flips.get(branch)
        if not flip or not flip.rival or not gives_nothing(flip.control) or _commands(flip.control):
            return False
        is_last = branch == next(iter(self.taken)) and self.blocks.leaves(branch)
        return is_last or (flip.rival.ending == "returned" and not gives_nothing(flip.rival))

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

    def rank(self, branch: Branch) -> tuple[int, ...]:
        """The lowest names a test best."""
        (routine, passed, is_there), bearing = self.is_dull(branch), self._bearing(branch)
        is_hidden = self.has_mocks and not self.is_visible(branch)
        is_other = self.conditions.finds_another_value(branch)
        by_argument = self.has_mocks and self.is_about_arguments(branch)
        return (
            routine,
            bearing == Bearing.NONE,
            passed,
            is_hidden,
            is_other,
            not by_argument,
            -bearing,
            is_there,
            not self.blocks.code_entered(branch),
        )

    def is_about_arguments(self, branch: Branch) -> bool:
        names = set(re.findall(r"\w+", branch.decision.condition))
        own = self.called and branch in self.called.places
        return bool(own and self.called and any(each.name in names for each in self.called.parameters))

    def taken_in(self, method: str | None) -> list[Branch]:
        return [branch for branch in self.taken if branch.decision.method_key == method]

    def _behind(self, branch: Branch) -> Branch:
        """`removeUser` failed because of the last thing that it decided."""
        helper = self.conditions.helper_asked(branch)
        inner = (
            each for each in self._before(branch) if helper and self._file.method_of(each).name == helper
        )
        return next((each for each in inner if self.blocks.leaves(each) and self.is_visible(each)), branch)

    def say(self, branch: Branch) -> Phrase:
        if branch not in self._said:
            self._said[branch] = self._word(self._behind(branch))
        return self._said[branch]

    def _word(self, branch: Branch) -> Phrase:
        if branch.decision.kind == "catch":
            return self._caught(branch)
        went_round = branch.decision.kind == "foreach" and branch.decision.branches[0] in self.taken
        said = self.conditions.tell(branch.decision.branches[0] if went_round else branch, self.has_nan)
        if lookup := FINDS.fullmatch(said.name):
            said = self.found(lookup[1], found=lookup[2] == "something") or said
        if self.has_mocks and self.is_about_arguments(branch) and said.name.endswith(" is not null"):
            said = Phrase(said.prose, said.name.removesuffix("not null") + "given")
        said = Phrase(said.prose, _COLLABORATOR.sub("", said.name) if self.has_mocks else said.name)
        if self.has_mocks and self._is_asked_again(branch):
            said = said + Phrase("when asked again", "on second check")
        subject, _, rest = said.name.partition(" ")
        own = self.called and branch in self.called.places
        return Phrase(said.prose, f"{self.givens.nouns.get(subject, subject)} {rest}") if own else said

    def say_whole(self, branch: Branch) -> Phrase:
        """Of `a == null && b == null`, one half is not the cause."""
        said = self.say(branch)
        earlier = (
            each for each in self._before(branch) if each.decision.method_key == branch.decision.method_key
        )
        other = next(earlier, None)
        if not other or not self.blocks.goes_with(other, branch):
            return said
        if any(self.is_dull(other)) or not self.is_visible(other):
            return said
        both = _conjunction(self.say(other), said)
        return Phrase(both.prose, both.name if len(both.name) <= _LONGEST_CONJUNCTION else said.name)

    def _is_asked_again(self, branch: Branch) -> bool:
        """An earlier check of the very same thing went the other way."""
        return self.conditions.asks_collaborator(branch) and any(
            each.decision != branch.decision
            and each.decision.condition == branch.decision.condition
            and each.outcome != branch.outcome
            for each in self._before(branch)
        )

    def found(self, method: str, *, found: bool) -> Phrase | None:
        """`find` finds nothing: "order is not found"."""
        called = (each for _, each, _ in self._witness.observation.stub_calls if each.name == method)
        noun = next(filter(None, map(thing_found_by, called)), None)
        if not noun:
            return None
        key = " ".join(words(method.partition("By")[2].removesuffix("IgnoreCase")))
        by = f" by {key}" if key not in ("", "id") and len(key.split()) <= 2 else ""
        return plain(f"{noun} is {'found' if found else 'not found'}{by}")

    def _caught(self, branch: Branch) -> Phrase:
        if self.throws:
            return self.stub_throws()
        texts = [each for each in self.remarkable if each.is_text] or [
            each for each in self.givens.arguments if each.is_text
        ]
        said = self.conditions.tell(branch)
        if len(texts) == 1 and _MALFORMED.fullmatch(branch.decision.condition.rpartition(".")[2]):
            name = self.givens.nouns.get(texts[0].variable, texts[0].variable or "input")
            return Phrase(f"{texts[0].said.prose}, which does not parse", f"{name} is malformed")
        answers = (each for each in walk(self._witness.candidate) if isinstance(each, Answer))
        missing = [each.method.name for each in answers if isinstance(each.value, Null)]
        if len(missing) == 1:
            return plain(f"{missing[0]} returns null")
        return self.remarkable[0].said if self.has_mocks and len(self.remarkable) == 1 else said

    def stub_throws(self) -> Phrase:
        method, failure = self.throws[0].method.name, simple_name(self.throws[0].exception.type)
        return Phrase(f"{method} throws {with_article(failure)}", f"{method} throws")

    def is_visible(self, branch: Branch) -> bool:
        """Among mocks, the objects that the code holds are those that the test has arranged."""
        return self.conditions.is_visible(branch, self.called, arranged=self.has_mocks)

    def is_dull(self, branch: Branch) -> tuple[bool, bool, bool]:
        """It is true of most calls: a loop ran, a check was passed, something was there."""
        passed = self.blocks.passes_check(branch)
        return self.is_routine(branch), passed, self.say(branch).prose.endswith("is not null")

    def is_routine(self, branch: Branch) -> bool:
        """Whether it is the condition of a loop that both ran and ended."""
        looping = branch.decision.kind in ("for", "while", "do", "foreach")
        return looping and all(outcome in self.taken for outcome in branch.decision.branches)

    def _is_used(self, given: Given) -> bool:
        """A null is the cheapest thing to pass for a parameter that the method never looks at."""
        if not (self.called and isinstance(given.value, Null)):
            return True
        return (
            len(re.findall(rf"\b{re.escape(given.variable)}\b", self._file.text.slice(self.called.span))) != 1
        )


def _conjunction(first: Phrase, second: Phrase) -> Phrase:
    """`id and name are null`, where both say the same of their subjects."""
    both = first + "and" + second
    (one, *ours), (other, *theirs) = first.name.split(" ", 1), second.name.split(" ", 1)
    verb, _, rest = "".join(ours).partition(" ")
    plural = {"is": "are", "has": "have"}.get(verb)
    return Phrase(both.prose, f"{one} and {other} {plural} {rest}") if plural and ours == theirs else both


def gives_nothing(seen: Observation) -> bool:
    return seen.result is None or is_default(seen.result)


def _commands(seen: Observation) -> list[object]:
    return [call for call in seen.stub_calls if not is_query(call[1])]
