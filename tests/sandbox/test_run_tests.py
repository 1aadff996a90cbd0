"""JUnit tests under the guard."""

from pathlib import Path

import pytest

from branchlight.job import Job
from branchlight.jvm.junit import Selector, TestResult
from tests.sandbox.lab import JAVA, Lab, compile_test


@pytest.fixture(scope="session")
def classes(lab: Lab, tmp_path_factory: pytest.TempPathFactory) -> Path:
    return compile_test(lab, JAVA / "GuardedTest.java", tmp_path_factory.mktemp("classes"))


def run(lab: Lab, classes: Path, *methods: str, perturbed: bool = False) -> list[TestResult]:
    selectors = [Selector("lab.GuardedTest", method) for method in methods]
    results = lab.sandbox.tests.run([classes], selectors, not perturbed, Job(), perturbed=perturbed)
    assert not [result for result in results if result.setup and result.failed]
    return [result for result in results if not result.setup]


def test_each_test_answers_for_its_own_effects(lab: Lab, classes: Path) -> None:
    results = run(lab, classes, "writes", "ownFolder", "exits", "sharedFolder", "hangs", "mocks")
    assert [(result.method, result.status, result.message) for result in results] == [
        ("writes", "failed", "It writes last-draft.tmp."),
        ("ownFolder", "passed", ""),
        ("exits", "failed", "It calls System.exit(0)."),
        ("sharedFolder", "passed", ""),
        ("hangs", "timeout", "It does not end, or takes too long."),
        ("mocks", "passed", ""),
    ]
    assert results[1].hits >> lab.probe("DraftStore", "text.isEmpty()", "false") & 1


def test_the_order_is_the_given_one_and_static_state_starts_fresh(lab: Lab, classes: Path) -> None:
    assert [result.status for result in run(lab, classes, "takesTicket", "opens")] == ["passed", "failed"]
    assert [result.status for result in run(lab, classes, "opens", "takesTicket")] == ["passed", "passed"]


def test_the_perturbed_jvm_is_elsewhere(lab: Lab, classes: Path) -> None:
    results = run(lab, classes, "notInTurkey", "ownFolder", "mocks", perturbed=True)
    assert [result.status for result in results] == ["failed", "passed", "passed"], results


def test_a_stop_inside_junit_itself_is_laid_on_its_test_and_the_next_one_runs(
    lab: Lab, classes: Path
) -> None:
    selectors = [Selector("lab.GuardedTest", method) for method in ("hangsInsideJUnit", "ownFolder")]
    results = lab.sandbox.tests.run([classes], selectors, False, Job())
    tests = [(each.method, each.status) for each in results if not each.setup]
    assert tests == [("hangsInsideJUnit", "timeout"), ("ownFolder", "passed")]
    assert [each.status for each in run(lab, classes, "ownFolder")] == ["passed"]
