"""What the product reads from a project: each file gives its content or an error that names it."""

import re

import pytest

from branchlight.coverage.jacoco_xml import find_report
from branchlight.errors import UserError
from branchlight.project.settings import load_settings
from branchlight.source.text import Text
from branchlight.write.merge.testfile import generated_tests
from branchlight.write.review.readback import read_back
from tests.fuzz.mangling import mangled
from tests.support import REPOSITORY

REPORT = """<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report name="shop"><package name="p/q"><class name="p/q/A" sourcefilename="A.java">
<method name="f" desc="(I)I" line="3"/></class>
<sourcefile name="A.java"><line nr="3" mi="0" ci="4" mb="1" cb="1"/></sourcefile></package></report>"""
SETTINGS = """version = 1
budgetSeconds = 20.5
seed = 3
criterion = "branch"
exclude = ["**/generated/**"]
"""


@pytest.mark.parametrize(
    ("name", "sound", "read"),
    [
        ("jacoco.xml", REPORT, lambda folder: find_report("jacoco.xml", [folder])),
        ("branchlight.toml", SETTINGS, load_settings),
    ],
    ids=["report", "settings"],
)
def test_a_damaged_file_is_read_or_named(tmp_path, name, sound, read):
    refusals = []
    for number, (_, text) in enumerate(cases := list(mangled([sound], 400))):
        (folder := tmp_path / str(number)).mkdir()
        (folder / name).write_bytes(text.encode())
        try:
            read(folder)
        except UserError as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < len(cases)
    assert [refusal for refusal in refusals if name not in refusal] == []


def test_a_generated_test_is_found_in_its_place_whatever_was_done_to_it():
    files = sorted((REPOSITORY / "tests/write/expected").glob("*.txt"))
    tests = [test for file in files for test in re.split(r"(?m)^== .*\n", file.read_text())[1:]]
    samples = [f"class ATest {{\n{test}}}\n" for test in tests]
    whole = 0
    for _, content in mangled(samples, 400):
        text = Text(content)
        for test in generated_tests(text):
            assert test.name in text.slice(test.span)
            if parsed := read_back(text, test):
                whole += 1
                assert test.span.start <= parsed.steps.start < parsed.steps.end <= test.span.end
    assert whole > 100
