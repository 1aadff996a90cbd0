"""A call runs again with one of its conditions forced the other way."""

from branchlight.candidate.nodes import Candidate
from branchlight.job import Job
from tests.sandbox.lab import show


def contrasted(lab, call, *branches):
    probes = [lab.probe("Forks", *branch) for branch in branches]
    [contrast] = lab.sandbox.contrast([(Candidate(call), probes)], True, lab.catalog.getters, Job())
    return contrast


def test_only_a_branch_that_changes_the_outcome_has_a_rival(lab):
    contrast = contrasted(lab, lab.call("lab.Forks.fee", 17), ("age < 18", "true"), ("age > 100", "false"))
    decisive, idle = contrast.rivals
    assert (show(contrast.control.result), show(decisive.result), idle) == ("2", "4", None)


def test_the_guard_holds_on_the_forced_side(lab, tmp_path):
    file = tmp_path / "ledger.txt"
    file.write_text("kept")
    [rival] = contrasted(lab, lab.call("lab.Forks.purge", str(file), True), ("dryRun", "true")).rivals
    assert rival.ending == "effect"
    assert file.read_text() == "kept"


def test_a_forced_run_that_never_ends_is_stopped(lab):
    [rival] = contrasted(lab, lab.call("lab.Forks.countDown", 0), ("left-- == 0", "true")).rivals
    assert rival.ending == "hang"


def test_a_forced_run_leaves_nothing_behind(lab):
    call = lab.call("lab.Forks.admit", True)
    [rival] = contrasted(lab, call, ("open", "true")).rivals
    [seen] = lab.observe(call)
    assert (show(rival.result), show(seen.result)) == ("1", "0")
