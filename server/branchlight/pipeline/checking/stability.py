"""Runs one test class under the guard, again and again with one thing changed, to see what stays the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from pathlib import Path

from branchlight.coverage.problems import detail_of
from branchlight.job import Job
from branchlight.jvm.junit import Selector, TestResult
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.jvm.shared_state import Footprint, changes_in
from branchlight.pipeline.checking.results import Judgement
from branchlight.solve.budget import Deadline

# Chance comes first, since a test that depends on it can fail in any later run too.
_CAUSES = {
    "RANDOM": ("random", "random numbers"),
    "THREADS": ("threads", "how far another thread has got"),
    "CLOCK": ("clock", "the clock"),
    "ZONE": ("time-zone", "the time zone"),
    "LOCALE": ("locale", "the locale"),
    "ORDER": ("hash-order", "the order of an unordered collection"),
}
_VARIED_AS = {"STOPWATCH": "CLOCK", "FORMAT_LOCALE": "LOCALE"}
_ELSEWHERE = "the machine: its charset, line ends or environment, or a value that is new in each run"
_ROUNDS_WHEN_LATE = 2
_MOST_RUN_ALONE = 25
_MOST_SUSPECTS = 20


@dataclass(frozen=True)
class Outcome:
    """Of all the invocations of one test."""

    failure: TestResult | None
    hits: int


@dataclass(frozen=True)
class ClassRun:
    judgements: dict[Selector, Judgement]
    """A test that was skipped has none."""
    hits: dict[Selector, int]
    setup_hits: int
    footprint: Footprint


def outcomes_of(results: Sequence[TestResult], expected: Sequence[Selector]) -> dict[Selector, Outcome]:
    """A failure around a class's tests counts against each, and against the `expected` that never ran."""
    around = [result for result in results if result.failed and not result.method]
    grouped: dict[Selector, list[TestResult]] = {}
    for result in results:
        if result.method and (result.failed or not (result.setup or result.status == "skipped")):
            grouped.setdefault(Selector(result.class_name, result.method), []).append(result)
    outcomes = {}
    for test in dict.fromkeys([*grouped, *expected]):
        own = grouped.get(test, [])
        outer = [each for each in around if f"{test.class_name}$".startswith(f"{each.class_name}$")]
        failure = next((result for result in (*own, *outer) if result.failed), None)
        if own or failure:
            outcomes[test] = Outcome(failure, reduce(or_, (result.hits for result in own), 0))
    return outcomes


def message_of(failure: TestResult) -> str:
    return detail_of(failure) or failure.status


class Stability:
    def __init__(self, sandbox: Sandbox, classes: Sequence[Path], deadline: Deadline, job: Job) -> None:
        self._sandbox = sandbox
        self._classes = classes
        self._deadline = deadline
        self._job = job

    def judge(self, class_name: str, declared: Sequence[Selector]) -> ClassRun:
        touched: set[str] = set()
        whole = [Selector(class_name)]
        results = self._sandbox.tests.run(
            self._classes, whole, True, self._job, touched=touched, varied=("NOTHING", 0)
        )
        first = outcomes_of(results, declared)
        judgements = {test: _first_judgement(outcome.failure) for test, outcome in first.items()}
        # One that hangs would cost a JVM in every run.
        sound = {
            test: outcome
            for test, outcome in first.items()
            if not outcome.failure or (outcome.failure.status, judgements[test].result) == ("failed", "fails")
        }
        hangs = any(result.failed and result.status != "failed" for result in results)
        read = {_VARIED_AS.get(name, name) for result in results for name in result.extras.get("read", ())}
        unstable: dict[Selector, Judgement] = {}
        for test, judgement in self._departures(list(sound) if hangs else whole, sound, read, unstable):
            unstable[test] = judgement
        judgements |= unstable
        passing = [test for test, judgement in judgements.items() if judgement.result == "passes"]
        named = [(test.class_name, test.method) for test in passing if test.method]
        changes = ((name, changes_in(each for each in results if each.method == name)) for _, name in named)
        # Interference runs a changer by its name in the top-level class.
        changers = [(name, its) for name, its in changes if its and (class_name, name) in named]
        return ClassRun(
            judgements,
            {test: outcome.hits for test, outcome in first.items()},
            reduce(or_, (result.hits for result in results if result.setup), 0),
            Footprint(class_name, named, sorted(touched), changes_in(results), changers=changers),
        )

    def _departures(
        self,
        selectors: Sequence[Selector],
        first: dict[Selector, Outcome],
        read: set[str],
        known: dict[Selector, Judgement],
    ) -> Iterator[tuple[Selector, Judgement]]:
        """The tests that end otherwise than at `first`, less those that the caller has put in `known`."""

        def differing(results: Sequence[TestResult]) -> Iterator[tuple[Selector, TestResult]]:
            for test, now in outcomes_of(results, ()).items():
                if test in first and test not in known and bool(now.failure) != bool(first[test].failure):
                    failure = now.failure or first[test].failure
                    assert failure
                    yield test, failure

        if not first:
            return
        for source in filter(read.__contains__, _CAUSES):
            for results in self._rounds(selectors, source):
                for test, failure in differing(results):
                    yield test, _flaky(*_CAUSES[source], failure)
        reordered = dict(differing(self._run(list(first)[::-1]))) if len(first) > 1 else {}
        failing = [test for test, outcome in first.items() if outcome.failure and test not in reordered]
        for test in failing[:_MOST_RUN_ALONE] if len(first) > 1 else ():
            reordered |= differing(self._run([test]))
        for test, failure in reordered.items():
            yield test, _flaky("test-order", self._order_cause(test, list(first)), failure)
        elsewhere = self._sandbox.tests.run(self._classes, selectors, False, self._job, perturbed=True)
        for test, failure in differing(elsewhere):
            yield test, _flaky("machine", _ELSEWHERE, failure)

    def _rounds(self, selectors: Sequence[Selector], source: str) -> Iterator[list[TestResult]]:
        done, rounds = 0, 1
        while done < (min(rounds, _ROUNDS_WHEN_LATE) if self._deadline.passed else rounds):
            results = self._sandbox.tests.run(
                self._classes, selectors, True, self._job, varied=(source, done)
            )
            done, rounds = done + 1, max((each.extras.get("rounds", 0) for each in results), default=0)
            yield results

    def _order_cause(self, test: Selector, tests: Sequence[Selector]) -> str:
        def fails(*order: Selector) -> bool:
            outcome = outcomes_of(self._run(order), ()).get(test)
            return bool(outcome and outcome.failure)

        alone = fails(test)
        suspects = [other for other in tests if other != test][:_MOST_SUSPECTS]
        if other := next((other for other in suspects if fails(other, test) != alone), None):
            return f"the order of the tests: it {'passes only' if alone else 'fails'} after {other.method}"
        return "the order of the tests"

    def _run(self, selectors: Sequence[Selector]) -> list[TestResult]:
        return self._sandbox.tests.run(self._classes, selectors, True, self._job)


def _first_judgement(failure: TestResult | None) -> Judgement:
    if not failure:
        return Judgement("passes")
    if "effect" in failure.extras:
        return Judgement("has-effects", "effect", "it " + message_of(failure).removeprefix("It "))
    return Judgement("fails", "failure", message_of(failure))


def _flaky(code: str, cause: str, failure: TestResult) -> Judgement:
    if "effect" in failure.extras:
        return _first_judgement(failure)
    return Judgement("flaky", code, f"it depends on {cause} ({message_of(failure)})")
