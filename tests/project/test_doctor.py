"""What stops `generate`, `doctor` sees."""

import json
import os
import subprocess
import sys

import pytest

from branchlight.api.doctor import run_checks
from branchlight.job import Job
from tests.shop import MAIN, STOCK, TEST, TICKETS_TEST, write_shop


@pytest.fixture
def root(tmp_path, make_project):
    """The shop without Maven, in a folder whose name is not ASCII."""
    module = make_project({}).modules[0]
    jars = [str(jar) for jar in (*module.runner_classpath, *module.test_classpath)]
    settings = f"version = 1\nclasspath = {json.dumps(jars)}\n"
    return write_shop(tmp_path / "bütik", {"pom.xml": None, "branchlight.toml": settings})


def complaints(root, **options) -> list[str]:
    return [check.detail for check in run_checks(root, Job(), options) if check.status != "ok"]


def test_code_that_does_not_compile_and_a_missing_report(root):
    (root / TEST / "TicketsTest.java").write_text(TICKETS_TEST.replace("fare", "price"))
    test, report = complaints(root, jacocoReport="jacoco.xml")
    assert "TicketsTest.java:10" in test
    assert "jacoco.xml, which does not exist" in report
    (root / MAIN / "Stock.java").write_text(STOCK.replace("count < 3", "count < few"))
    assert ["Stock.java:5" in each for each in complaints(root)] == [True]


@pytest.mark.parametrize("variables", [{"LC_ALL": "C"}, {"LANG": "xx_XX.UTF-8"}], ids=["C", "not-installed"])
def test_a_locale_with_only_ascii_stops_nothing(root, variables):
    plain = {name: value for name, value in os.environ.items() if not name.startswith(("LC_", "LANG"))}
    command = [sys.executable, "-m", "branchlight", "generate", f"{MAIN}/Stock.java", "--evaluations", "100"]
    subprocess.run(command, cwd=root, env=plain | variables, check=True)
    assert (root / TEST / "StockTest.java").read_text().count("@Test") == 2
