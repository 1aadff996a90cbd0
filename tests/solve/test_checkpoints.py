"""A timed run finishes its first witnesses while the search goes on. Its seconds never run out here."""

import pytest

from branchlight.solve.finishing import Listener
from branchlight.solve.results import Reachable, Withheld
from branchlight.solve.tuning import Tuning
from tests.solve.test_search import solver_of, verdict

AT_ONCE = Tuning(first_checkpoint=0, least_runs_before_checkpoint=0, fuzzing_seconds=(0, 0))
QUOTA = """package demo;
public class Quota {
    private static int limit = 5;
    public static int share(int wanted) { return wanted > 0 ? limit : 0; }
    public static int tune(int a, int b, int c) {
        if (a * 3 + 1 == 40_021 && b - a == 977 && c - b == 3119) { limit = 0; return 1; }
        return 0;
    }
}"""


class Recorder(Listener):
    def __init__(self):
        self.heard = []

    def confirmed(self, witnesses):
        self.heard.append({witness.candidate.act.member.name: witness for witness in witnesses})


@pytest.fixture(scope="module")
def run(make_project, jdk):
    with solver_of(make_project({"demo/Quota.java": QUOTA}), jdk) as solved:
        recorder = Recorder()
        yield solved("Quota", seconds=3600, listener=recorder, tuning=AT_ONCE), recorder.heard


def test_the_first_witnesses_are_heard_of_before_the_last_is_found(run):
    solution, heard = run
    last = verdict(solution, "c - b == 3119", "true")
    assert isinstance(last, Reachable)
    assert "share" in heard[0]
    assert last.witness not in heard[0].values()


def test_an_early_witness_is_given_up_if_a_later_one_changes_what_it_reads(run):
    found = verdict(run[0], "wanted > 0", "true")
    assert isinstance(found, Withheld)
    assert "static state" in found.reason
