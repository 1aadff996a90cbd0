"""A folder with no build file, and the doctor's view of it."""

import shutil

import pytest

from branchlight.job import Job
from branchlight.project.doctor import run_checks
from tests.project.helpers import load, passing_tests, refusal
from tests.support import write_files

FILES = {
    "branchlight.toml": 'version = 1\nclasspath = ["lib/*"]',
    "src/Sums.java": "class Sums { static int two() { return 2; } }",
    "test/SumsTest.java": """
        class SumsTest {
            @org.junit.jupiter.api.Test
            void two() { org.junit.jupiter.api.Assertions.assertEquals(2, Sums.two()); }
        }
    """,
}


@pytest.fixture
def root(tmp_path, make_project):
    folder = tmp_path / "plain [1]"
    write_files(folder, {**FILES, "lib/README": ""})
    module = make_project({}).modules[0]
    for jar in module.test_classpath + module.runner_classpath:
        shutil.copy(jar, folder / "lib")
    return folder


def statuses(path, **options):
    return {check.name: check.status for check in run_checks(path, Job(), options)}


def test_its_tests_run(root, tmp_path):
    project = load(root / "src/Sums.java")
    (module,) = project.modules
    assert (project.tool, module.framework) == ("none", "junit5")
    assert passing_tests(project, module, "SumsTest", tmp_path) == 1
    assert set(statuses(root).values()) == {"ok"}


def test_a_class_path_with_a_fault(root):
    assert "'lib/absent.jar' matches no file" in refusal(root, classpath=["lib/absent.jar"]).cause
    assert "launcher" in refusal(root, classpath=["lib/junit-jupiter-*.jar"]).cause


def test_no_build_file(tmp_path):
    assert refusal(tmp_path).cause.startswith("No pom.xml or Gradle build was found")


def test_the_doctor_warns_of_no_junit(root):
    assert statuses(root, classpath=[])["Module plain [1]"] == "warning"


def test_the_doctor_goes_on_after_a_failure(tmp_path):
    assert statuses(tmp_path, seed="x") == {
        "Project": "error",
        "Settings": "error",
        "Cache": "ok",
        "JDK": "ok",
    }
    assert statuses(tmp_path, jdkHome=str(tmp_path))["JDK"] == "error"
