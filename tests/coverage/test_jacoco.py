"""The setting `jacocoReport`, on a report that JaCoCo really wrote."""

import os
import subprocess

import pytest

from benchmarks import judge, maven
from branchlight.coverage.jacoco_xml import find_report
from branchlight.errors import UserError
from tests.coverage.lab import messages, states
from tests.support import TOOLS

GATE = """package park;

public class Gate {
    static final boolean DEBUG = false;

    static int pass(int age, int height, int[] bags) {
        if (DEBUG) {
            return 9;
        }
        if (age < 18) {
            return 1;
        }
        if (height > 100) {
            height--;
        }
        if (height > 0
                && age < 200) {
            age++;
        }
        if (age == 1 || height == 1) {
            return 3;
        }
        for (int bag : bags) {
            age += bag;
        }
        switch (bags.length) {
            case 0:
                age++;
                break;
            case 1:
                age--;
                break;
            default:
                age = 0;
        }
        try {
            age = Integer.parseInt("x");
        } catch (NumberFormatException e) {
            age = 5;
        } catch (IllegalStateException e) {
            age = 6;
        }
        return age > 65 ? 0 : 2;
    }

    static boolean unused(int n) {
        return n > 0;
    }

    public static void main(String[] arguments) {
        pass(30, 150, new int[] {1});
        pass(30, 50, new int[] {1});
    }
}
"""
EXPECTED = {
    "age < 18: true": "missed",
    "age < 18: false": "covered",
    "height > 100: true": "covered",
    "height > 100: false": "covered",
    "height > 0: true": "covered",
    "height > 0: false": "missed",
    "age < 200: true": "covered",
    "age < 200: false": "missed",
    "age == 1: true": "missed",
    "age == 1: false": "covered",
    "height == 1: true": "missed",
    "height == 1: false": "covered",
    "bags: enters": "covered",
    "bags: exits": "covered",
    "bags.length: case 0": "missed",
    "bags.length: case 1": "covered",
    "bags.length: default": "missed",
    "NumberFormatException: caught": "covered",
    "IllegalStateException: caught": "missed",
    "age > 65: true": "unmeasured",
    "age > 65: false": "unmeasured",
    "n > 0: true": "missed",
    "n > 0: false": "missed",
}


def test_a_report_stands_in_for_the_tests_and_claims_only_what_it_shows(make_project, open_lab):
    project = make_project(
        {"park/Gate.java": GATE, "park/New.java": "package park; class New { void f() {} }"}
    )
    lab = open_lab(project, settings={"jacoco_report": "jacoco.xml"})
    with pytest.raises(UserError, match=r"jacoco\.xml, which does not exist"):
        lab.measure("park/Gate.java")
    snapshot = lab.update("park/Gate.java")
    agent = maven.fetch(TOOLS, f"org.jacoco:org.jacoco.agent:{judge.JACOCO}", "runtime")
    cli = maven.fetch(TOOLS, f"org.jacoco:org.jacoco.cli:{judge.JACOCO}", "nodeps")
    classes = snapshot.classes[0]
    for arguments in (
        [f"-javaagent:{agent}=includes=park.*", "-cp", classes, "park.Gate"],
        [
            "-jar",
            cli,
            "report",
            "jacoco.exec",
            "--classfiles",
            classes / "park/Gate.class",
            "--xml",
            "jacoco.xml",
        ],
    ):
        subprocess.run(
            [project.jdk.java, "-XX:TieredStopAtLevel=1", *arguments], cwd=project.root, check=True
        )

    coverage = lab.measure("park/Gate.java", "park/New.java")

    assert states(coverage) == EXPECTED
    gate = coverage.files[lab.path("park/Gate.java")]
    assert list(gate.methods.values()) == ["covered", "missed", "covered"]
    assert [gate.lines[line] for line in (10, 11, 13, 43)] == ["partial", "uncovered", "covered", "partial"]
    assert [message.partition(".xml ")[2] for message in messages(coverage)] == [
        "has no lines of New.java, so nothing there is measured."
    ]
    assert "which of a line's branches" in coverage.notes[0].cause

    os.utime(project.root / "jacoco.xml", (0, 0))
    assert "is older than Gate.java" in messages(lab.measure("park/Gate.java"))[0]
    lab.edit("park/Gate.java", "public class", "// A new line.\npublic class")
    moved = lab.measure("park/Gate.java")
    assert "is of another version of Gate.java" in messages(moved)[0]
    assert set(states(moved).values()) == {"unmeasured"}


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "no element found"),
        (b"\x01\xc0\xc0\x10\x07", "not well-formed"),
        (b"<coverage/>", "starts with <coverage>"),
        (b'<report><package name="a">', "no element found"),
        (
            b'<report><package name="a"><sourcefile name="A"><line/></sourcefile></package></report>',
            "lacks 'nr'",
        ),
    ],
)
def test_what_is_no_report_is_refused(tmp_path, content, why):
    (tmp_path / "report").write_bytes(content)
    with pytest.raises(UserError, match=f"not a whole XML report of JaCoCo's: .*{why}"):
        find_report("report", [tmp_path])


def test_a_report_of_several_modules_is_found_at_the_root(tmp_path):
    package = '<package name="a/b"><sourcefile name="A.java"><line nr="{}" ci="1"/></sourcefile></package>'
    groups = "".join(f'<group name="m{n}">{package.format(n)}</group>' for n in (1, 2))
    (tmp_path / "all.xml").write_text(f"<report>{groups}</report>")
    report = find_report("all.xml", [tmp_path / "m1", tmp_path])
    assert [list(each.lines) for each in report.files["a.b", "A.java"]] == [[1], [2]]
