"""The JVM varies a candidate's constants by itself."""

from branchlight.candidate.nodes import Candidate
from branchlight.candidate.tree import places
from branchlight.job import Job
from branchlight.jvm.sandbox.fuzzing import Fuzzing
from branchlight.solve.search.constants import candidates_of
from tests.sandbox.lab import show


def fuzzed(lab, call, runs):
    candidate = Candidate(call)
    every = (1 << lab.snapshot.probes.count) - 1
    holes = [[place] for place in places(candidate)]
    fuzzing = Fuzzing(candidate, holes, every, every, {}, [], [], 0, 600, runs)
    batch = lab.sandbox.submit([candidate], every, 10_000, fuzzing=fuzzing)
    assert [run.ending for run in lab.sandbox.collect(batch, Job())] == ["returned"]
    result = lab.sandbox.fuzzed(batch, Job())
    assert result.runs == runs
    return list(candidates_of(fuzzing, result))


def test_it_follows_comparisons_on_every_kind_of_constant(lab):
    found = fuzzed(lab, lab.call("lab.Locks.open", "", 0, 97, 0.0, False), 30_000)
    assert len(found) < 30
    assert "1" in [show(seen.result) for seen in lab.observe(*found)]


def test_the_guard_holds_and_what_it_stopped_is_not_reported(lab):
    found = fuzzed(lab, lab.call("lab.Locks.leave", 0), 2000)
    assert {run.ending for run in lab.sandbox.run(found, 0, Job())} == {"returned"}


def test_candidates_whose_turn_comes_too_late_are_skipped(lab):
    batch = lab.sandbox.submit([Candidate(lab.call("lab.Locks.leave", 0))], 0, seconds=-1)
    assert [run.ending for run in lab.sandbox.collect(batch, Job())] == ["unbuilt"]
