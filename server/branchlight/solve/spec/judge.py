"""Whether one run keeps a contract. If the sentences leave any doubt, it counts as kept."""

import math
from collections.abc import Callable, Collection
from contextlib import suppress

from branchlight.candidate.nodes import Candidate, Literal, Null, Stub
from branchlight.candidate.tree import walk
from branchlight.candidate.types import JType, simple_name
from branchlight.jvm.outcome import Observation
from branchlight.solve.spec.contract import Accepts, Clause, Contract, Forbids, Returns, Satisfies, Throws
from branchlight.solve.spec.plain import arguments_of, fits, plain_seen
from branchlight.solve.spec.terms import ALWAYS, RESULT_AT, Plain, Undecided, evaluate, same, truth

Ancestry = Callable[[JType], Collection[str]]
"""The binary names of a class and its supertypes."""

NULL_POINTER = "java.lang.NullPointerException"
_REFUSALS = (NULL_POINTER, "java.lang.IllegalArgumentException")
_UNSUPPORTED = "java.lang.UnsupportedOperationException"


class Ruling:
    def __init__(
        self, contract: Contract, candidate: Candidate, seen: Observation, ancestry: Ancestry
    ) -> None:
        self.candidate, self.seen = candidate, seen
        self.bindings = arguments_of(candidate.act)
        self._thrown = list(ancestry(JType(seen.thrown.type))) if seen.thrown else []
        if seen.result is not None:
            with suppress(Undecided):
                self.bindings[RESULT_AT] = plain_seen(seen.result, self.bindings)
        # What a future or a function goes on to give is not what the documentation speaks of.
        ended = seen.ending in ("returned", "threw") and not candidate.act.then
        self.applies = {clause: truth(clause.when, self.bindings) for clause in (contract if ended else ())}
        self._kept = {
            clause: self._keeps(clause) for clause, applies in self.applies.items() if applies is not False
        }
        self._forbidden = [clause for clause in self._certain() if isinstance(clause.outcome, Forbids)]

    def kept(self) -> list[Clause]:
        """Those that certainly apply, and that the run bears out."""
        return [clause for clause in self._certain() if self._kept[clause]]

    def refused(self) -> Clause | None:
        """A rule for callers that the arguments break, if the code has deliberately turned them away."""
        thrown = self.seen.thrown
        refusal = thrown and thrown.deliberate and thrown.type in _REFUSALS
        return self._forbidden[0] if refusal and self._forbidden else None

    def may_throw(self) -> bool:
        """Whether any sentence could account for what was thrown."""
        return any(
            isinstance(clause.outcome, Forbids)
            or (isinstance(clause.outcome, Throws) and (kept or self.applies[clause]))
            for clause, kept in self._kept.items()
        )

    def broken(self, changed: Collection[int] | None = None) -> list[Clause]:
        """`changed` are the arguments in which the call differs from one that is known to return."""
        suspects = [clause for clause in self._certain() if self._kept[clause] is False]
        if not suspects or _UNSUPPORTED in self._thrown:
            return []
        parts = list(walk(self.candidate))
        act = self.candidate.act
        nulls = {at for at, value in enumerate(act.arguments) if isinstance(value, Null)}
        if any(isinstance(part, Stub) for part in parts):
            return []  # a stub may break its own type's contract
        idle = {at for at, value in self.bindings.items() if at >= 0 and _is_nothing(value)} - set(
            changed or ()
        )
        if changed is None and act.receiver is None:
            changed = range(len(act.arguments))
        hidden_nulls = sum(isinstance(part, Null) for part in parts) > len(nulls)

        def stands(clause: Clause) -> bool:
            if clause.strength == "example":
                return True
            about_items = any(term.op == "some" for term in clause.when.walk())
            if nulls - clause.about or (hidden_nulls and not about_items) or self._is_excused(clause):
                return False
            needed = clause.about if len(clause.about) == 1 or clause.when.op == "and" else frozenset[int]()
            if isinstance(clause.outcome, Throws) and idle - needed:
                return False  # code that has nothing to do need not check its other arguments
            # An exception may be another argument's doing, or the receiver's.
            return not self.seen.thrown or (
                changed is not None
                and clause.about.issuperset(changed)
                and self._may_fail_by_throwing(clause)
            )

        return list(filter(stands, suspects))

    def expected(self, outcome: Returns) -> Plain:
        """Raises `Undecided`, also where the method's type cannot hold the value."""
        value = evaluate(outcome.value, self.bindings)
        type_ = self.candidate.act.member.type
        if outcome.value.op not in ("constant", "argument") and not fits(value, type_):
            raise Undecided
        return value

    def _certain(self) -> list[Clause]:
        return [clause for clause in self._kept if self.applies[clause]]

    def _keeps(self, clause: Clause) -> bool | None:
        outcome = clause.outcome
        if isinstance(outcome, Throws):
            return simple_name(outcome.name) in map(simple_name, self._thrown)
        if isinstance(outcome, Forbids):
            return None
        if isinstance(outcome, Accepts) or self._thrown:
            return not self._thrown
        if isinstance(outcome, Satisfies):
            return truth(outcome.claim, self.bindings)
        try:
            return _agrees(self.expected(outcome), self.bindings[RESULT_AT], self.seen)
        except (Undecided, KeyError):
            return None

    def _may_fail_by_throwing(self, clause: Clause) -> bool:
        if isinstance(clause.outcome, Accepts) and any(
            self.bindings.get(at, 0) is None for at in clause.about
        ):
            return NULL_POINTER in self._thrown or bool(self.seen.thrown and self.seen.thrown.deliberate)
        return clause.when != ALWAYS and (clause.strength != "implied" or isinstance(clause.outcome, Throws))

    def _is_excused(self, clause: Clause) -> bool:
        """Whether another sentence allows what happened, or says that the call should not have been made."""
        must_throw = isinstance(clause.outcome, Throws)
        if not must_throw and (
            self._forbidden or any(isinstance(c.outcome, Throws) for c in self._certain())
        ):
            return True
        for other, kept in self._kept.items():
            if other is clause or kept is False or isinstance(other.outcome, Accepts | Forbids):
                continue
            if isinstance(other.outcome, Throws) or other.strength == "example":
                return True
            if other.when == ALWAYS or (other.strength == "implied" and clause.strength != "implied"):
                continue  # the general rule yields to the special case
            # A rule for throwing outranks one for the result, unless that is about something else.
            if not must_throw or (self.applies[other] and other.about - clause.about):
                return True
        return False


def _is_nothing(value: Plain) -> bool:
    return value in ("", (), frozenset()) or (
        isinstance(value, int) and not isinstance(value, bool) and value <= 0
    )


def _agrees(expected: Plain, actual: Plain, seen: Observation) -> bool | None:
    """Documentation rounds its fractions, so one that is only near decides nothing."""
    if same(expected, actual):
        return True
    if isinstance(actual, float) and isinstance(expected, int | float) and math.isfinite(expected):
        decimals = len(repr(float(expected)).partition(".")[2])
        single = isinstance(seen.result, Literal) and seen.result.type.primitive == "float"
        rounding = 0 if expected == int(expected) else 10.0**-decimals * (0.51 if decimals < 3 else 1)
        near = math.isclose(expected, actual, rel_tol=1e-5 if single else 1e-9, abs_tol=max(rounding, 1e-9))
        return None if near else False
    inexact = isinstance(actual, tuple) and any(isinstance(item, float) for item in actual)
    return None if inexact else False
