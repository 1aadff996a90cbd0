"""The solver alone must take every branch in targets/, unless a comment on the branch's line says otherwise.

`//: n > 0 true -> f(1)` gives the verdict for one outcome of one condition. Its line numbers are relative.
"""

import re
from collections.abc import Callable
from pathlib import Path

import pytest

from branchlight.jvm.candidate import Candidate
from branchlight.project.model import Project
from branchlight.solve.subject import Subject
from branchlight.source.model import Branch
from tests.symbolic.lab import Lab, described

TARGETS = Path(__file__).parent / "targets"
NAMES = sorted(path.stem for path in TARGETS.glob("*.java"))


@pytest.fixture(scope="module")
def subjects(lab: Lab, make_project: Callable[..., Project]) -> dict[str, Subject]:
    return lab.subjects(make_project({f"targets/{n}.java": (TARGETS / f"{n}.java").read_bytes() for n in NAMES}))


def check(lab: Lab, subject: Subject) -> None:
    expected = {
        (number, *note.strip().split(" -> "))
        for number, line in enumerate(subject.file.text.content.split("\n"), 1)
        for note in line.split("//:")[1:]
    }
    noted = {(line, name) for line, name, _ in expected}
    actual = set()
    for goal, verdict in lab.solve(subject).verdicts.items():
        name = f"{goal.decision.condition} {goal.outcome}" if isinstance(goal, Branch) else goal.name
        if (goal.line, name) in noted or not isinstance(verdict, Candidate):
            said = re.sub(r"(?<=line )\d+", lambda n, here=goal.line: str(int(n[0]) - here), described(verdict))
            actual.add((goal.line, name, said))
    assert not actual ^ expected, "\n".join(f"{'+-'[row in expected]} {row}" for row in sorted(actual ^ expected))


@pytest.mark.parametrize("name", NAMES)
def test_target(lab: Lab, subjects: dict[str, Subject], name: str) -> None:
    check(lab, subjects[name])
