"""Against a real server with a small model, whose answers are mostly wrong. See docs/model.md."""

import os
import subprocess
import uuid
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.model.lab import Lab
from tests.model.subjects import write_project
from tests.support import pom

URL = os.environ.get("BRANCHLIGHT_TEST_MODEL_URL")

pytestmark = pytest.mark.skipif(not URL, reason="BRANCHLIGHT_TEST_MODEL_URL names no server")


def test_wrong_answers_never_give_a_bad_test(tmp_path, junit):
    """Maven is the judge, and no part of Branchlight."""
    model = SimpleNamespace(model=f"local-{uuid.uuid4().hex}", url=URL)
    lab = Lab(write_project(tmp_path, junit))
    written = 0
    with closing(lab.engine):
        for name, parts in (("Vault", ("L: true", '"A"): false')), ("Fares", ("member",))):
            result = lab.run(model, name, *parts, modelPrices=[0, 0])
            print(name, result.lane.usage(), *result.lane.problems, *result.contradictions(), sep="\n  ")
            assert result.figures("outputTokens") > [0]
            assert not any(answer.verdict == "infeasible" for answer in result.report.answers.values())
            if result.generated:
                result.generated.save()
                written += len(result.generated.added)
    assert written
    (tmp_path / "pom.xml").write_text(pom())
    done = subprocess.run(["mvn", "-B", "test"], cwd=tmp_path, capture_output=True, text=True)
    assert f"Tests run: {written}, Failures: 0, Errors: 0, Skipped: 0" in done.stdout, done.stdout
