"""What each test adds: the branches that it alone takes, and the mutants that it kills."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from branchlight.coverage.results import Coverage, FileCoverage
from branchlight.job import Job
from branchlight.jvm.junit import Selector
from branchlight.jvm.mutants import mutate
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.solve.budget import Deadline
from branchlight.solve.goals import GoalTable, bits
from branchlight.solve.mutants.runner import MutantRunner
from branchlight.solve.mutants.scoring import KillHints, score_tests
from branchlight.solve.subject import Subject


@dataclass
class Kills:
    """Of one test, over all the classes."""

    runs_code: bool = False
    reached: int = 0
    killed: int = 0
    undecided: int = 0


def sole_branches(others: Coverage, hits: Mapping[Selector, int], shared: int) -> dict[Selector, int]:
    """`others` is the coverage of the tests that are not checked, and `shared` the hits of class set-up."""
    open_ = {
        others.snapshot.probes.id_of(path, branch)
        for path, file in others.files.items()
        for branch, state in file.branches.items()
        if state in ("missed", "unmeasured")
    }.difference(bits(shared))
    takers = Counter(probe for mask in hits.values() for probe in bits(mask))
    return {test: sum(takers[p] == 1 and p in open_ for p in bits(mask)) for test, mask in hits.items()}


def count_kills(
    subject: Subject,
    file: FileCoverage,
    hits: Mapping[Selector, int],
    into: Mapping[Selector, Kills],
    sandbox: Sandbox,
    classes: Sequence[Path],
    seconds: float,
    job: Job,
) -> None:
    """Runs each of the tests in `into` that enters this file against its mutants."""
    table = GoalTable(subject)
    if not (tests := [test for test in into if hits[test] & table.everything]):
        return
    job.report(f"Mutating {subject.file.path.stem}")
    runner = MutantRunner(
        subject, mutate(subject.file, subject.snapshot, subject.compiler, job), sandbox, job
    )
    methods = [method for method, state in file.methods.items() if state != "excluded"]
    wanted = runner.mutated.within(methods)
    deadline = Deadline(seconds)
    for done, test in enumerate(tests):
        kills = into[test]
        kills.runs_code = True
        entered = runner.mutated.within(m for m in methods if hits[test] & table.mask([m]))
        if deadline.passed:
            kills.undecided += entered.bit_count()
        elif wanted:
            share = deadline.share(min(1, 3 / (len(tests) - done)))
            score = score_tests(runner, classes, {test: KillHints()}, wanted, share)
            kills.reached += (score.reached & wanted).bit_count()
            kills.killed += score.killed.bit_count()
            kills.undecided += (entered if score.unused else score.undecided).bit_count()
