"""Reading a test's @Path against the code, and ranking what is untested."""

from pathlib import Path

import pytest

from branchlight.api.display.untested import untested
from branchlight.pipeline.paths.steps import Steps, departure
from branchlight.pipeline.report import Answer, Report
from branchlight.source.parser import parse
from branchlight.source.text import Text
from branchlight.write.merge.testfile import generated_tests

SOURCE = parse(
    Path("Shop.java"),
    Text("""class Shop {
    int small(int n) { return n > 0 ? 1 : 0; }
    int price(int n, String code, int[] all) {
        if (code.equals("a; b: true")) return 0;
        if (n > 0) {
            for (int each : all) n++;
            switch (n) { case 1: return 1; case 12: return 2; }
        }
        return n;
    }
    int plain() { return 1; }
}"""),
)
CODE = 'code.equals("a; b: true")'


def generated(path: str, call: str = "price"):
    comment = f"/* @Intent x @Path {path} @State Input: none Expected: returns 1 (observed) */"
    [test] = generated_tests(Text(f"class ShopTest {{ {comment} void t() {{ // Act\n shop.{call}(); }} }}"))
    return test


def named(goal) -> str:
    if goal in SOURCE.methods:
        return goal.name
    return f"{SOURCE.method_of(goal).name} {goal.decision.condition}: {goal.outcome}"


def report(taken: list[str], dead: str = "") -> Report:
    goals = [goal for method in SOURCE.methods for goal in (method, *method.branches)]
    states = {goal: "covered" if named(goal) in taken else "missed" for goal in goals}
    tests = {goal: ("ShopTest#t",) for goal in SOURCE.branches if named(goal) in taken}
    answers = {goal: Answer("infeasible", "no") for goal in goals if named(goal) == dead}
    return Report(SOURCE, states, {}, tests, answers)


@pytest.mark.parametrize(
    ("path", "call", "goal"),
    [
        (f"{CODE}: true", "price", f"price {CODE}: true"),
        (f"{CODE}:false;\n * n>0: false", "price", "price n > 0: false"),
        ("n > 0: true", "small", "small n > 0: true"),
        ("...; loop over all: enters 3 times, then exits; n: case 12", "price", "price n: case 12"),
        ("loop over all: enters many times and exits twice; ...", "price", "price all: exits"),
        ("n > 0: true; gone: true", "price", "price n > 0: true"),
        ("no decisions", "plain", "plain"),
    ],
)
def test_a_path_leads_to_its_branch(path, call, goal):
    assert named(Steps(SOURCE).goal_of(generated(path, call), None, None)) == goal


@pytest.mark.parametrize(
    ("path", "taken", "how"),
    [
        (f"{CODE}: false; n > 0: true", [f"price {CODE}: false", "price n > 0: true"], None),
        ("n > 0: true", ["price n > 0: false"], "now `n > 0` is false"),
        ("...; n: case 1", ["price n > 0: false"], "it does not get to `n: case 1`"),
        ("n: case 1", ["price n: case 12"], "now `case 12` is taken"),
        ("n >= 0: true", [], "Shop.java no longer has the step `n >= 0: true`"),
        ("n: case 3", [], "Shop.java no longer has the step `n: case 3`"),
        ("n > 0: true", [], None),  # it has not run: it is new, or disabled
        ("no decisions", ["price n > 0: true"], None),
    ],
)
def test_a_test_that_has_left_its_path_is_told_how(path, taken, how):
    assert departure(Steps(SOURCE), generated(path), "ShopTest#t" if taken else None, report(taken)) == how


def test_what_gains_most_comes_first_and_dead_code_not_at_all():
    taken = ["small", "small n > 0: true", "price", f"price {CODE}: false", "price n > 0: false"]
    price, plain = untested(report(taken, dead="small n > 0: false"))
    assert (price.method.name, price.branches, plain.method.name, plain.gaps) == ("price", 7, "plain", ())
    assert [(named(gap.branch), gap.behind) for gap in price.gaps] == [
        ("price n > 0: true", 5),
        (f"price {CODE}: true", 0),
    ]
