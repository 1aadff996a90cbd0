"""Which gaps get a mark, in which words, and where it lies after an edit."""

from pathlib import Path

import pytest

from branchlight.api.display.marks import Tracker, marked_goals, same_text
from branchlight.pipeline import wording
from branchlight.pipeline.report import Answer, Finding, Report
from branchlight.source.parser import parse
from branchlight.source.text import Text


def parsed(body: str):
    return parse(Path("A.java"), Text(f"class A {{\n{body}\n}}\n"))


def report_of(body: str, taken: str, **more) -> Report:
    """`taken` lists what the tests reach: methods by name, and branches as `condition: outcome`."""
    source = parsed(body)
    names = {method: method.name for method in source.methods}
    states = {}
    for method in source.methods:
        names |= {branch: f"{branch.decision.condition}: {branch.outcome}" for branch in method.branches}
        for goal in (method, *method.branches):
            states[goal] = "covered" if names[goal] in taken.split("; ") else "missed"
    return Report(source, states, more.pop("lines", {}), {}, **more)


@pytest.mark.parametrize(
    ("body", "taken", "marks"),
    [
        ("void f(int a) { if (a > 0) {} }", "", ["No test calls `f`"]),
        ("A(int a) {}", "", ["No test calls `new A`"]),
        ("static { int a = 1; }", "", ["No test runs this initialiser"]),
        (
            "void f(int a, int b) { if (a > 0 && b > 0) { if (a > b) {} } }",
            "f; a > 0: false",
            ["`a > 0` is never true in tests"],
        ),
        (
            "void f(int a) { switch (a) { case 1, 2: break; case 3: } }",
            "f; a: case 3",
            ["`case 1, 2` is never taken in tests", "`a` never misses every case in tests"],
        ),
        (
            "void f(int[] all) { for (int a : all) {} }",
            "f; all: exits",
            ["The loop over `all` never runs its body in tests"],
        ),
        ("void f() { try { g(); } catch (Error e) {} }", "f", ["`Error` is never caught in tests"]),
    ],
)
def test_marks(body, taken, marks):
    report = report_of(body, taken)
    assert [wording.mark(report, goal) for goal in marked_goals(report)] == marks


def test_an_edit_drops_what_was_solved_of_its_method_and_moves_the_rest():
    first, second = "void f(int a) {\n  if (a > 0) {}\n}", "void g(int b) {\n  if (b > 0) {}\n}"
    body = f"{first}\n{second}"
    answers = {
        branch: Answer("infeasible", "no", conflicts=(branch.span,))
        for branch in parsed(body).branches
        if branch.outcome == "true"
    }
    findings = (Finding("crash", 3, "in f"), Finding("crash", 6, "in g"))
    lines = {3: "partial", 6: "covered"}
    report = report_of(
        body, "f; g; a > 0: false; b > 0: false", answers=answers, findings=findings, lines=lines
    )
    now = parsed(body.replace("(int a) {", "(int a) {\n  a++;\n"))

    view = Tracker(report).view(now, outdated=False)

    assert [(view.is_stale(goal), view.report.is_dead(goal)) for goal in view.marks] == [
        (True, False),
        (False, True),
    ]
    assert view.report.findings == (Finding("crash", 8, "in g"),)
    assert view.report.lines == {5: "partial", 8: "covered"}
    assert [now.text.slice(span) for span in view.report.answers[view.marks[1]].conflicts] == ["b > 0"]


@pytest.mark.parametrize(
    ("on_disk", "in_editor", "same"),
    [
        ("a\r\nb\n", "a\nb\n", True),
        ("a", "a\n", True),
        ("a", "\ufeffa", True),
        ("// café", "// caf\ufffd", True),
        ('"é"', '"è"', False),
        ("a\nb", "a\n\nb", False),
        ("a < 1 // é", "a < 2 // \ufffd", False),
    ],
)
def test_an_editors_reading_of_a_file_is_not_an_edit(on_disk, in_editor, same):
    assert same_text(on_disk, in_editor) is same
