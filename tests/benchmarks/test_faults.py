"""The fault set's split, and how it and PIT's reports are scored."""

import hashlib

from benchmarks.corpus.pit import Kills, read_kills
from benchmarks.faults.__main__ import Verdict, verdict
from benchmarks.faults.cases import HALVES, cases


def test_the_halves_are_split_by_the_hash_of_the_name():
    tuning, held_out = ([hashlib.sha256(c.name.encode()).digest() for c in cases(half)] for half in HALVES)
    assert len(tuning) == len(held_out) >= 20
    assert max(tuning) < min(held_out)


def test_only_the_documented_copy_has_documentation():
    for case in cases("tuning"):
        assert "/**" in case.source("documented", faulty=True)
        assert "/**" not in case.source("observed", faulty=True)
        assert case.source("observed", faulty=True) != case.source("observed", faulty=False)


def test_a_failing_test_detects_only_if_it_passes_on_the_correct_version():
    on_faulty = {"ATest#pins": True, "BTest#finds": False, "CTest#wrong": False, "CTest#": True}
    on_correct = {"ATest#pins": False, "BTest#finds": True, "CTest#wrong": False, "CTest#": True}
    assert [verdict(name, on_faulty, on_correct) for name in ("ATest", "BTest", "CTest")] == [
        Verdict(1, triggered=True, detected=False, false_alarms=0),
        Verdict(1, triggered=True, detected=True, false_alarms=0),
        Verdict(1, triggered=False, detected=False, false_alarms=1),
    ]


def test_a_mutant_that_no_test_covers_lowers_the_score_and_not_the_strength(tmp_path):
    rows = [("true", "KILLED"), ("true", "TIMED_OUT"), ("false", "SURVIVED"), ("false", "NO_COVERAGE")]
    mutations = "".join(f"<mutation detected='{found}' status='{status}'/>" for found, status in rows)
    (report := tmp_path / "mutations.xml").write_text(f"<mutations>{mutations}</mutations>")
    kills = read_kills(report)
    assert (kills, kills.score, round(kills.strength)) == (Kills(2, 3, 4), 50, 67)


def test_detections_by_a_dead_jvm_are_counted_apart_too(tmp_path):
    statuses = ["KILLED", "TIMED_OUT", "RUN_ERROR", "MEMORY_ERROR"]
    mutations = "".join(f"<mutation detected='true' status='{status}'/>" for status in statuses)
    (report := tmp_path / "mutations.xml").write_text(f"<mutations>{mutations}</mutations>")
    assert read_kills(report) == Kills(4, 4, 4, crashed=2)
