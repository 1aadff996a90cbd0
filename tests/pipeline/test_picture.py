"""A method's graph, as it is drawn."""

from pathlib import Path

import pytest

from branchlight.api.display.picture import Picture, picture_of
from branchlight.pipeline.report import Answer, Report
from branchlight.source.parser import parse
from branchlight.source.text import Text


def report_of(body: str) -> Report:
    source = parse(Path("A.java"), Text(f"class A {{ void f(int n) {{ {body} }} }}"))
    return Report(source, dict.fromkeys([*source.methods, *source.branches], "covered"), {}, {})


def told(picture: Picture, places=None) -> set[str]:
    boxes = [box.label.replace("\n", " ") for box in picture.boxes]
    arrows = picture.arrows if places is None else [picture.arrows[place] for place in places]
    return {f"{boxes[arrow.source]} -{arrow.label}> {boxes[arrow.target]}" for arrow in arrows}


@pytest.mark.parametrize(
    ("body", "arrows"),
    [
        ("a(); b(); c(); d(); e();", "f(n) -> a(); b(); … e(); | a(); b(); … e(); -> end"),
        (
            "if (n > 0) a(); b();",
            "f(n) -> n > 0 | n > 0 -true> a(); | n > 0 -false> b(); | a(); -> b(); | b(); -> end",
        ),
        ("while (n > 0) {}", "f(n) -> n > 0 | n > 0 -true> n > 0 | n > 0 -false> end"),
        ("for (;;) a();", "f(n) -> a(); | a(); -> a();"),
        (
            "try { a(); } catch (E e) {}",
            "f(n) -> try | try -> a(); | try -> catch E | a(); -> end | catch E -caught> end",
        ),
        (
            "a(x -> x > 1);",
            "f(n) -> a(x -> x > 1); | a(x -> x > 1); -> end | a(x -> x > 1); -> x -> x > 1"
            " | x -> x > 1 -> x > 1 | x > 1 -true> end | x > 1 -false> end",
        ),
    ],
)
def test_the_arrows_of(body, arrows):
    report = report_of(body)
    assert told(picture_of(report, report.source.methods[0])) == set(arrows.split(" | "))


def test_states_and_a_route():
    report = report_of("a(); if (n > 0) b(); else if (n > 5) c(); d();")
    [method] = report.source.methods
    positive, other, large, _ = method.branches
    states = {**report.states, positive: "missed", large: "missed"}
    picture = picture_of(Report(report.source, states, {}, {}, {large: Answer("infeasible")}), method)
    assert [a.state for a in picture.arrows if a.branch] == ["missed", "covered", "dead", "covered"]
    assert [box.label for box in picture.boxes if not box.reached] == ["b();", "c();"]
    assert told(picture, picture.route([other])) == {"f(n) -> a();", "a(); -> n > 0", "n > 0 -false> n > 5"}
    assert {"b(); -> d();", "d(); -> end"} < told(picture, picture.route([positive]))
