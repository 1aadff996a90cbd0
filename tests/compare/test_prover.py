"""The prover alone, with no clock: a search that finds a difference would hide a wrong proof."""

from contextlib import closing
from pathlib import Path

from branchlight.job import Job
from branchlight.jvm.build.old_revision import checked_out
from branchlight.jvm.javac.compiler import Compiler
from branchlight.pipeline.comparing.revisions import read_revisions
from branchlight.project.discover import load_project
from branchlight.project.settings import load_settings
from branchlight.solve.equivalence import prover
from branchlight.solve.equivalence.answers import Answer, Counterexample, Proof
from tests.compare.repositories import MAIN, PLAIN, edited, pairs


def answers_for(folder: Path, name: str, **limits: int) -> dict[str, Answer]:
    root = edited(folder, PLAIN | {f"{MAIN}/{name}.java": pairs(name)})
    project = load_project(root, load_settings(root), Job())
    with closing(Compiler(project.jdk)) as compiler, checked_out(project, "HEAD", Job()) as old:
        (module,) = read_revisions(project, old, bool, compiler, Job()).modules
    (file,) = module.files
    found = filter(None, prover.answers([(file, change.key) for change in module.changes], 0, **limits))
    return {file.new_members[key].name: answer for key, answer in found}


def test_rewritten_loops_writes_and_floating_point_are_proved(tmp_path):
    answers = answers_for(tmp_path, "Provable")
    assert [name for name, answer in answers.items() if not isinstance(answer, Proof)] == []
    assert len(answers) == 32


def test_aliases_endless_loops_and_rounding_spoil_a_proof(tmp_path):
    answers = answers_for(tmp_path, "Tempting", slow_work=1000)  # in full, they would take minutes
    assert [name for name, answer in answers.items() if isinstance(answer, Proof)] == []
    assert len(answers) == 41
    assert answers["guardedEndless"] == Counterexample({0: 5})
    assert repr(answers["plusZero"]) == "Counterexample(arguments={0: -0.0})"
