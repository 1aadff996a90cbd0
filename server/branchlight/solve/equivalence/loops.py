"""A loop as its last round, which starts from unknown values.

A loop of the new revision is tied to one of the old if both go round equally often. Guesses at how their
variables are related are dropped until those that are left hold on entry, and again after a round that began
with them. By induction they then hold when the last round begins. If the loops never end, any round will do.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import ge, itemgetter, le

from branchlight.solve.equivalence.decider import Decider
from branchlight.solve.equivalence.unknowns import WORLD, variable
from branchlight.solve.symbolic.formula.state import Name
from branchlight.solve.symbolic.terms import FALSE, Term, Variable, choose, ordered

_WHOLE = ("int", "long")

Values = Mapping[Name, Term]
Round = Callable[[Values], tuple[Term, Values]]
"""Runs one round from these values. Gives the condition for another, and the values that it starts with."""


@dataclass
class _Loop:
    name: str
    """The name of each loop within it starts with this."""
    guard: Term
    entry: Values
    start: Values
    end: Values = field(default_factory=dict)
    goes_on: Term = FALSE
    inner: list["_Loop"] = field(default_factory=list)
    steps: dict[Name, int] = field(default_factory=dict)
    """What each round adds to the variables that count."""


@dataclass(frozen=True)
class _Guess:
    """That a variable is this function of the old loop's variables, or is at least or at most that."""

    name: Name
    is_old: bool
    value: Callable[[Values], Term]
    relation: Callable[[Term, Term], Term] = Term.same

    def holds(self, old: Values, new: Values) -> Term:
        return self.relation((old if self.is_old else new)[self.name], self.value(old))


class Loops:
    """Of one method. The old revision's come first, and then `begin_new`."""

    def __init__(self, decider: Decider) -> None:
        self._decider = decider
        self._is_old = True
        self._within = "old"
        self._made = 0
        self._old: list[_Loop] = []
        """Those directly within the loop being run. In the new revision, within its counterpart."""

    def begin_new(self) -> None:
        self._is_old, self._within = False, "new"

    def mark(self) -> Callable[[], None]:
        """The function forgets the loops that were met since."""
        old, facts = len(self._old), len(self._decider.facts)

        def forget() -> None:
            del self._old[old:], self._decider.facts[facts:]

        return forget

    def run(self, guard: Term, variables: Values, assigned: list[Name], go_round: Round) -> None:
        """The last call of `go_round` is the one that counts."""
        self._made += 1
        name = f"{self._within}{self._made}."
        for names in (assigned, [*assigned, WORLD]):
            entry = {each: variables[each] for each in names}
            start = {each: variable(f"{name} {at}", entry[each].sort) for at, each in enumerate(names)}
            loop = _Loop(name, guard, entry, start)
            self._round(loop, start, loop.inner, go_round)
            if loop.end[WORLD] is variables[WORLD]:
                break
        for each, value in start.items():
            if (end := loop.end[each]).op == "add" and end.args[0] is value and end.args[1].fixed:
                loop.steps[each] = end.args[1].value
        if self._is_old:
            self._old.append(loop)
            return
        terms = ordered([guard, *variables.values(), *self._decider.facts])
        known = {term.name for term in terms if isinstance(term, Variable)}
        # The induction is over all of the old loop's rounds, so nothing so far may use its last round.
        partners = [old for old in self._old if not any(f" {old.name}" in each for each in known)]
        if partners and not any(self._tie(old, loop, go_round) for old in partners):
            self._round(loop, start, [], go_round)

    def _round(self, loop: _Loop, start: Values, old: list[_Loop], go_round: Round) -> None:
        outside = self._within, self._old
        self._within, self._old = loop.name, old
        try:
            loop.goes_on, loop.end = go_round(start)
        finally:
            self._within, self._old = outside

    def _tie(self, old: _Loop, new: _Loop, go_round: Round) -> bool:
        decider, both = self._decider, old.guard & new.guard
        is_covered = decider.refutes(new.guard & ~old.guard)
        if not is_covered and decider.refutes(both):
            return False
        twins, likely = self._equalities(old, new, both)
        counting = list(_by_counting(old, new, twins))
        if self._keep_in_step(old, new, [*likely, *counting], is_covered, go_round):
            return True
        bounds = list(_bounds(old))
        return bool(bounds) and self._keep_in_step(
            old, new, [*likely, *counting, *bounds], is_covered, go_round
        )

    def _keep_in_step(
        self, old: _Loop, new: _Loop, guesses: list[_Guess], is_covered: bool, go_round: Round
    ) -> bool:
        """With `is_covered`, the old loop runs whenever the new one does."""
        decider, both, forget = self._decider, old.guard & new.guard, self.mark()
        while True:
            start, rest = dict(new.start), []
            for guess in guesses:
                if guess.is_old or start[guess.name] is not new.start[guess.name]:
                    rest.append(guess)
                else:
                    value = guess.value(old.start)
                    start[guess.name] = value if is_covered else choose(old.guard, value, start[guess.name])
            decider.facts += [~both | guess.holds(old.start, start) for guess in rest]
            self._round(new, start, old.inner, go_round)
            if decider.doubted(both, [old.goes_on.same(new.goes_on)]):
                forget()
                return False
            claims = [guess.holds(old.end, new.end) for guess in guesses]
            if not (doubted := decider.doubted(old.goes_on & new.goes_on, claims)):
                return True
            guesses = [guess for at, guess in enumerate(guesses) if at not in doubted]
            forget()

    def _equalities(self, old: _Loop, new: _Loop, both: Term) -> tuple[set[Name], list[_Guess]]:
        """Guesses which variables are equal. One with an equal namesake is paired with no other."""
        pairs = [(a, b) for b in new.entry for a in old.entry if _may_be_related(a, b, old, new)]
        alike = self._start_alike([(a, b) for a, b in pairs if _label(a) == _label(b)], old, new, both)
        twins = {name for pair in alike for name in pair}
        alike += self._start_alike([(a, b) for a, b in pairs if b not in twins], old, new, both)
        guesses = [_Guess(b, False, itemgetter(a)) for a, b in alike]
        for loop in (new, old):
            lone = (name for name in loop.entry if name not in twins)
            guesses += (_Guess(name, loop is old, _staying(loop.entry[name])) for name in lone)
        return twins, guesses

    def _start_alike(
        self, pairs: list[tuple[Name, Name]], old: _Loop, new: _Loop, both: Term
    ) -> list[tuple[Name, Name]]:
        while doubted := self._decider.doubted(both, [old.entry[a].same(new.entry[b]) for a, b in pairs]):
            pairs = [pair for at, pair in enumerate(pairs) if at not in doubted]
        return pairs


def _by_counting(old: _Loop, new: _Loop, twins: set[Name]) -> Iterator[_Guess]:
    """A variable that counts follows from one that counts by one."""
    counters = [name for name, step in old.steps.items() if abs(step) == 1 and old.entry[name].sort in _WHOLE]
    for loop in (new, old):
        for name in loop.steps:
            for counter in counters if name not in twins else ():
                if loop.entry[name].sort == old.entry[counter].sort and not (loop is old and name == counter):
                    yield _Guess(name, loop is old, _following(old, counter, loop, name))


def _bounds(old: _Loop) -> Iterator[_Guess]:
    """That a variable which counts does not overflow."""
    for name, step in old.steps.items():
        if old.entry[name].sort in _WHOLE:
            yield _Guess(name, True, _staying(old.entry[name]), ge if step > 0 else le)


def _may_be_related(a: Name, b: Name, old: _Loop, new: _Loop) -> bool:
    return old.entry[a].sort == new.entry[b].sort and (a == WORLD) == (b == WORLD)


def _label(name: Name) -> str:
    """A hidden variable's name ends in its place in the file."""
    return name.rstrip("0123456789") if isinstance(name, str) else name.name


def _staying(value: Term) -> Callable[[Values], Term]:
    return lambda _: value


def _following(old: _Loop, counter: Name, loop: _Loop, name: Name) -> Callable[[Values], Term]:
    ratio = loop.steps[name] * old.steps[counter]
    return lambda now: loop.entry[name] + (now[counter] - old.entry[counter]) * ratio
