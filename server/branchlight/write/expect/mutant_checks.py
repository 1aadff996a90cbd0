"""Chooses assertions by the mutants that they kill."""

from collections.abc import Mapping
from dataclasses import replace

from branchlight.candidate.nodes import Literal
from branchlight.candidate.types import JType
from branchlight.jvm.outcome import Observation
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.source.structure import Branch
from branchlight.write.expect.choice import every_check, expectation_of
from branchlight.write.expect.expectation import RESULT, YIELDED, Called, Check, Expectation

_MOST_ADDED = 2
_LARGEST_COUNT = 20
_LONGEST_DUMP = 40

_Variables = Mapping[int, JType | None]
_Checks = set[Check | Called]


def telling_expectation(subject: Subject, witness: Witness, variables: _Variables) -> Expectation:
    """The usual assertions, and the fewest more that fail under the witness's contrasts and flips."""
    flips = (witness.flips.get(goal) for goal in witness.goals if isinstance(goal, Branch))
    flipped = [(flip.control, flip.rival) for flip in flips if flip and flip.rival]
    if not (contrasts := (*witness.contrasts, *flipped)):
        return expectation_of(subject, witness, variables)
    return _Teller(subject, replace(witness, contrasts=contrasts), variables).expectation


def told_apart(subject: Subject, witness: Witness, variables: _Variables) -> tuple[set[int], set[int]]:
    """The contrasts, by index, under which its test fails: with the usual assertions, and with all."""
    teller = _Teller(subject, witness, variables)
    return teller.by_usual, teller.by_all


class _Teller:
    def __init__(self, subject: Subject, witness: Witness, variables: _Variables) -> None:
        self._subject = subject
        self._witness = witness
        self._variables = variables
        self._seen: dict[int, _Checks] = {}
        self.expectation = expectation_of(subject, witness, variables)
        self.by_usual = {at for at, contrast in enumerate(witness.contrasts) if self._fails(*contrast)}
        self.by_all = set(self.by_usual)
        if len(self.by_usual) < len(witness.contrasts) and not self.expectation.thrown:
            self._add_checks()

    def _add_checks(self) -> None:
        left = [(at, each) for at, each in enumerate(self._witness.contrasts) if at not in self.by_usual]
        options = {
            check: {at for at, contrast in left if self._tells(check, *contrast)}
            for check in every_check(self._subject, self._witness, self._variables)
            if not (self.expectation.checks and is_dump(check))
        }
        checks = list(self.expectation.checks)
        for _ in range(_MOST_ADDED if options else 0):
            best = max(options, key=lambda check: (len(options[check] - self.by_all), _plainness(check)))
            if options[best] - self.by_all:
                self.by_all |= options[best]
                checks.append(best)
        self.expectation = replace(self.expectation, checks=tuple(sorted(checks, key=position)))

    def _fails(self, control: Observation, rival: Observation) -> bool:
        expected = self.expectation
        if rival.ending != control.ending:
            return True
        if expected.thrown and rival.thrown and control.thrown:
            if expected.thrown.name not in self._subject.catalog.ancestry(JType(rival.thrown.type)):
                return True
            return any(
                self._tells(check, control, rival)
                if isinstance(check, Called)
                else rival.thrown.message != control.thrown.message
                if check.place.about == "message"
                else rival.exception != control.exception
                for check in expected.checks
            )
        return any(self._tells(check, control, rival) for check in expected.checks)

    def _tells(self, check: Check | Called, control: Observation, rival: Observation) -> bool:
        """A check holds under a mutant if it could have been written from that run as well."""
        if isinstance(check, Called):
            if not check.times:
                calls = (method for at, method, _ in rival.stub_calls if at == check.stub)
                return any(check.untouched or method == check.method for method in calls)
            return check in self._checks(control) and check not in self._checks(rival)
        if check.place.root == YIELDED:
            return control.yielded != rival.yielded
        if check.place.root == RESULT and control.result == rival.result:
            return False
        if check.place.root == RESULT and isinstance(check.value, Literal) and check.value == control.result:
            return True
        ours, theirs = _at(check, self._checks(control)), _at(check, self._checks(rival))
        if check.claim == "not null":
            return any(other.claim == "null" for other in theirs)
        if (plain := replace(check, changed=False)) in ours:
            return plain not in theirs
        # It is looser than what one run shows, since some of the value differs from machine to machine.
        return check.claim != "starts with" and ours != theirs

    def _checks(self, seen: Observation) -> _Checks:
        if id(seen) not in self._seen:
            checks = every_check(self._subject, replace(self._witness, observation=seen), self._variables)
            self._seen[id(seen)] = {replace(c, changed=False) if isinstance(c, Check) else c for c in checks}
        return self._seen[id(seen)]


def _at(check: Check, checks: _Checks) -> set[Check]:
    place = check.place.root, check.place.route
    return {
        each for each in checks if isinstance(each, Check) and (each.place.root, each.place.route) == place
    }


def is_dump(check: Check | Called) -> bool:
    """A long `toString()`, or the length of something long, changes with every field that is added."""
    if not isinstance(check, Check) or not isinstance(check.value, Literal):
        return False
    value, route = check.value.value, check.place.route
    if route[1:] and route[-1] in (".length", ".length()", ".size()"):
        return isinstance(value, int) and value > _LARGEST_COUNT
    return ".toString()" in route and len(str(value)) > _LONGEST_DUMP


def _plainness(check: Check | Called) -> tuple[bool, bool, int]:
    if isinstance(check, Called):
        return True, True, 0
    return ".toString()" not in check.place.route, check.changed, -len(check.place.route)


def position(check: Check | Called) -> int:
    """The result comes first, and what uses it up last."""
    return {RESULT: 0, YIELDED: 2}.get(check.place.root, 1) if isinstance(check, Check) else 1
