"""Runs JUnit tests against mutants, under the guard: each mutant only with the tests that infect it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from branchlight.jvm.junit import Selector, TestResult
from branchlight.solve.budget import Deadline
from branchlight.solve.goals import bits
from branchlight.solve.mutants.runner import MutantRunner

_TURNS_AT_ONCE = 200
_WIDEST_ROUND = 16
_LEAST_SECONDS = 1

_Turn = tuple[Selector, int | None]


class KillHints(NamedTuple):
    """What is known of a test beforehand."""

    likely: int = 0
    """The mutants that it is expected to kill, which meet it first."""
    harmless: int = 0
    """Those that are known to change nothing that it could see."""


@dataclass
class MutantScore:
    reached: int = 0
    killed: int = 0
    undecided: int = 0
    """Not killed, but a test that infects it was stopped by the guard, or had no time to run."""
    unused: set[Selector] = field(default_factory=set)
    """The tests that do not pass under the guard, or had no time to run."""


def score_tests(
    runner: MutantRunner,
    classes: Sequence[Path],
    tests: Mapping[Selector, KillHints],
    wanted: int,
    deadline: Deadline,
) -> MutantScore:
    return _Scorer(runner, classes, deadline).score(tests, wanted)


class _Scorer:
    def __init__(self, runner: MutantRunner, classes: Sequence[Path], deadline: Deadline) -> None:
        self._runner = runner
        self._classes = classes
        self._deadline = deadline
        self._score = MutantScore()

    def score(self, tests: Mapping[Selector, KillHints], wanted: int) -> MutantScore:
        score = self._score
        infected = self._baseline(list(tests))
        for test in score.unused:
            score.undecided |= tests[test].likely
        queues: dict[int, list[Selector]] = {}
        # A test that infects few mutants is about the code that holds them.
        for test in sorted(infected, key=lambda test: infected[test].bit_count()):
            for mutant in bits(infected[test] & wanted & ~tests[test].harmless):
                queue = queues.setdefault(mutant, [])
                queue.insert(0 if tests[test].likely >> mutant & 1 else len(queue), test)
        total, width = len(queues), 1
        while queues and (width == 1 or not self._deadline.passed):
            turns: list[_Turn] = [
                (test, mutant) for mutant, queue in queues.items() for test in queue[:width]
            ]
            for start in range(0, len(turns), _TURNS_AT_ONCE):
                if start and self._deadline.passed:
                    break
                self._runner.job.report("Running the tests against mutants", score.killed.bit_count() / total)
                self._run_round(turns[start : start + _TURNS_AT_ONCE], queues)
            queues = {m: queue for m, queue in queues.items() if queue and not score.killed >> m & 1}
            width = min(2 * width, _WIDEST_ROUND)
        score.undecided = (score.undecided | sum(1 << mutant for mutant in queues)) & ~score.killed
        return score

    def _baseline(self, tests: Sequence[Selector]) -> dict[Selector, int]:
        """What each test infects, if it passes with no mutant on."""
        infected = {}
        for start in range(0, len(tests), _TURNS_AT_ONCE):
            if start and self._deadline.passed:
                break
            some = tests[start : start + _TURNS_AT_ONCE]
            for test, results in zip(some, self._run([(test, None) for test in some]), strict=True):
                if _passed(results):
                    self._score.reached |= int(results[-1].extras.get("reached", "0"), 16)
                    infected[test] = int(results[-1].extras.get("infected", "0"), 16)
        self._score.unused = set(tests) - infected.keys()
        return infected

    def _run_round(self, turns: Sequence[_Turn], queues: Mapping[int, list[Selector]]) -> None:
        """Afterwards each test runs with no mutant, since one may have left static state broken."""
        score = self._score
        turns = [(test, mutant) for test, mutant in turns if not score.killed >> (mutant or 0) & 1]
        controls: list[_Turn] = [(test, None) for test in dict.fromkeys(test for test, _ in turns)]
        outcomes = self._run([*turns, *controls])
        sound = {
            t for (t, _), results in zip(controls, outcomes[len(turns) :], strict=True) if _passed(results)
        }
        for (test, mutant), results in zip(turns, outcomes, strict=False):
            assert mutant is not None
            if score.killed >> mutant & 1:
                continue
            if test not in sound and any(result.status == "failed" for result in results):
                if self._deadline.passed:
                    continue
                (results,) = self._run([(test, mutant)])
            queues[mutant].remove(test)
            if not results or any("effect" in result.extras for result in results):
                score.undecided |= 1 << mutant
            elif any(result.failed for result in results):
                score.killed |= 1 << mutant

    def _run(self, turns: Sequence[_Turn]) -> list[list[TestResult]]:
        runner = self._runner
        outcomes: list[list[TestResult]] = [[] for _ in turns]
        waiting = list(range(len(turns)))
        while waiting:
            asked = [turns[at] for at in waiting]
            seconds = max(self._deadline.left, _LEAST_SECONDS)
            for result in runner.sandbox.tests.run_mutants(
                runner.mutated, self._classes, asked, seconds, runner.job
            ):
                if "turn" in result.extras:
                    outcomes[waiting[result.extras["turn"]]].append(result)
            # After a turn that ended the JVM, the runner passes over the tests that it has run before.
            left = [at for at in waiting if not outcomes[at]]
            waiting = left if len(left) < len(waiting) and not self._deadline.passed else []
        return outcomes


def _passed(results: Sequence[TestResult]) -> bool:
    ran = any(result.status == "passed" and not result.setup for result in results)
    return ran and not any(result.failed for result in results)
