"""Finds the new tests that pass by themselves, but not in one JVM with the module's other tests."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import accumulate, takewhile
from pathlib import Path

from branchlight.job import Job
from branchlight.jvm.junit import Selector, TestResult
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.jvm.shared_state import Footprint, Readers, is_exact
from branchlight.project.execution import MethodPattern, Selection, class_file
from branchlight.write.verify.other_tests import OtherTests

_MOST_TESTS = 500
"""Of the others, in one run. It bounds the time where all tests fill one cache."""
_MOST_SUSPECTS = 8
"""In a run of many tests, one may undo what another did. So this many get a run of their own."""
_SUSPECTS_A_CHANGE = 3
_MOST_SPLITS = 3

_Test = tuple[str, str]
_Reasons = dict[str, str]


class Interference:
    """Classes are run together only if one leaves changed what the other loads, and most leave nothing."""

    def __init__(
        self,
        new: Footprint,
        others: OtherTests,
        sandbox: Sandbox,
        classes: Sequence[Path],
        readers: Readers,
        job: Job,
    ) -> None:
        self._new = new
        self._others = others
        self._sandbox = sandbox
        self._classes = classes
        self._readers = readers
        self._job = job
        self._failing_anyway: dict[tuple[int, int], set[_Test]] = {}

    def find(self) -> _Reasons:
        """New tests that have to go, by name. Those that are left need to be asked about again."""
        others = sorted(self._in_time(self._others.footprints()), key=self._distance)
        polluters = self._polluters(others)
        # The others have already met what an earlier new test leaves.
        met = {change for each in others if each.offered for change in each.changes if is_exact(change)}
        new = replace(self._new, changes=[change for change in self._new.changes if change not in met])
        victims = [other for other in others if self._readers.seen(other, new)]
        if polluters or victims:
            self._job.report("Running the new tests among the others")
        runs = [[suspect] for suspect in self._suspects(polluters, [new])]
        if polluters and polluters not in runs:
            runs.append(_first(polluters, _MOST_TESTS))
        checks = [partial(self._failing_after, run) for run in runs]
        if victims:
            checks.append(partial(self._breaking, new.passing, _first(victims, _MOST_TESTS)))
        # A test that is alone in changing something has no other to undo it.
        if victims and len(new.changers) > 1:
            nearest = _first(victims, _MOST_TESTS // _MOST_SUSPECTS)
            checks += (
                partial(self._breaking, each.passing, nearest) for each in self._suspects([new], victims)
            )
        found: _Reasons = {}
        for check in checks:
            found = _in_both_orders(check) | found
        return found

    def _in_time(self, classes: Sequence[Footprint]) -> list[Footprint]:
        """Without the tests that the guard has stopped. Each would cost seconds again, and show nothing."""
        slow = self._others.too_slow
        left = (
            replace(
                each, passing=[(owner, name) for owner, name in each.passing if (owner, name) not in slow]
            )
            for each in classes
        )
        return [each for each in left if each.passing]

    def _distance(self, other: Footprint) -> float:
        """Less for a class that loads more of the same code, for each test that it has."""
        return len(other.passing) / (1 + len(set(other.touched).intersection(self._new.touched))) ** 2

    def _polluters(self, others: Sequence[Footprint]) -> list[Footprint]:
        """Of those that leave the very same state, one will do."""
        found: dict[object, Footprint] = {}
        for at, other in enumerate(others):
            if changes := self._readers.seen(self._new, other):
                found.setdefault(tuple(changes) if all(map(is_exact, changes)) else at, other)
        return list(found.values())

    def _suspects(self, writers: Sequence[Footprint], readers: Sequence[Footprint]) -> list[Footprint]:
        """A few for each change that the readers see: single tests where they are known, or else classes."""
        counts: Counter[str] = Counter()
        suspects = []
        for writer in writers:
            for suspect in [writer.alone(*changer) for changer in writer.changers] or [writer]:
                changes = {change for reader in readers for change in self._readers.seen(reader, suspect)}
                if any(counts[change] < _SUSPECTS_A_CHANGE for change in changes):
                    counts.update(changes)
                    suspects.append(suspect)
        return suspects[:_MOST_SUSPECTS]

    def _failing_after(self, polluters: list[Footprint], step: int) -> _Reasons:
        tests = self._new.passing[::step]
        order = [*polluters[::step], self._only(tests)]
        first, *rest = polluters
        if not rest and len(first.passing) == 1 and set(first.changes) & set(self._new.changes):
            order = [each for test in tests for each in (first, self._only([test]))]  # they may undo it too
        failed = self._failures(order, step)
        who = "other tests" if rest else _simple(first.class_name)
        reason = f"its test fails after {who}, through static state that they share"
        return {name: reason for owner, name in tests if (owner, name) in failed}

    def _breaking(self, tests: Sequence[_Test], victims: list[Footprint], step: int) -> _Reasons:
        tests, victims = tests[::step], victims[::step]
        theirs = {(owner, name) for victim in victims for owner, name in victim.passing}
        broken = theirs & self._failures([self._only(tests), *victims], step)
        if broken:  # the guard fails some of the user's tests by itself, and they may break each other
            key = step, len(victims)
            if key not in self._failing_anyway:
                self._failing_anyway[key] = self._failures(victims, step)
            broken -= self._failing_anyway[key] | self._others.too_slow
        if not broken:
            return {}
        hurt = [each for each in victims if any((owner, name) in broken for owner, name in each.passing)]
        culprits = _narrowed(
            tests, lambda some: bool(broken & self._failures([self._only(some), *hurt], step))
        )
        owner, name = min(broken)
        reason = f"its test leaves static state that makes {_simple(owner)}#{name} fail"
        return {name: reason for _, name in culprits}

    def _only(self, tests: Sequence[_Test]) -> Footprint:
        return replace(self._new, passing=tests)

    def _failures(self, order: Sequence[Footprint], step: int) -> set[_Test]:
        """Each direction has a JVM to itself. No test runs that has not passed before."""
        order = self._in_time(order)
        if not order:
            return set()
        selectors: list[Selector] = []
        methods: dict[str, set[str]] = {}
        for each in order:
            for owner, name in each.passing:
                methods.setdefault(owner, set()).add(re.escape(name))
            # Selecting the class would run all of it that is wanted anywhere in this run.
            if each.class_name == self._new.class_name or (len(each.passing) == 1 and each.changers):
                selectors += (Selector(owner, name) for owner, name in each.passing)
            else:
                selectors.append(Selector(each.class_name))
        wanted = (
            MethodPattern(re.escape(class_file(owner)), "|".join(its)) for owner, its in methods.items()
        )
        selection = Selection(included_methods=tuple(wanted))
        results = self._sandbox.tests.run_as_in_build(
            self._classes, selectors, selection, step < 0, self._job
        )
        # What runs after a new test may be slow because of it.
        earlier = takewhile(lambda each: each.class_name != self._new.class_name, order)
        self._others.too_slow.update(
            _tests_of([each for each in results if each.status == "timeout"], earlier)
        )
        return _tests_of([result for result in results if result.failed], order)


def _tests_of(results: Sequence[TestResult], classes: Iterable[Footprint]) -> set[_Test]:
    """The result of a class's set-up stands for all its tests."""
    return {
        (owner, name)
        for each in classes
        for owner, name in each.passing
        if any(result.class_name == owner and result.method in (name, None) for result in results)
    }


def _first(classes: list[Footprint], tests: int) -> list[Footprint]:
    """As many as have that many tests between them, and one in any case."""
    before = accumulate((len(each.passing) for each in classes), initial=0)
    return [each for each, count in zip(classes, before, strict=False) if count < tests]


def _in_both_orders(check: Callable[[int], _Reasons]) -> _Reasons:
    with ThreadPoolExecutor(1) as beside:
        backwards = beside.submit(check, -1)
        return check(1) | backwards.result()


def _narrowed(
    tests: Sequence[_Test], do_harm: Callable[[Sequence[_Test]], bool], splits: int = _MOST_SPLITS
) -> Sequence[_Test]:
    """Of tests that do harm together, those that do it. If neither half does, or both keep on, it is all."""
    if len(tests) == 1 or not splits:
        return tests
    halves = tests[: len(tests) // 2], tests[len(tests) // 2 :]
    harmful = [half for half in halves if do_harm(half)]
    return [test for half in harmful for test in _narrowed(half, do_harm, splits + 1 - len(harmful))] or tests


def _simple(class_name: str) -> str:
    return class_name.rpartition(".")[2].replace("$", ".")
