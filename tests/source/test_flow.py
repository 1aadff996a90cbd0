"""The decisions in a method, and the ways to them."""

import pytest

from branchlight.source.paths import frontier, guards, path_to
from tests.source.snippets import find, method_of, named


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("if (!(a) && (b || !!c)) g();", "if a; if b; if c"),
        ("x = a ? b ? 1 : 2 : 3;", "ternary a; ternary b"),
        ("if (a ? b : false) g();", "ternary a; if b"),
        ("while (a) g(); do g(); while (b); for (; c; d = e < 1) g();", "while a; do b; for c; value e < 1"),
        ("while (true) g();", ""),
        ("for (int i : a ? x : y) g();", "ternary a; foreach a ? x : y"),
        ("g(a < b, !c, d instanceof E, f & h);", "value a < b; value c"),
        ("if (g(a > 1) == (b < 2)) g();", "value a > 1; value b < 2; if g(a > 1) == (b < 2)"),
        ("assert a && b : c ? 1 : 2;", ""),
        ("try (R r = a ? x : y) { g(); } finally { if (b) g(); }", "ternary a; if b"),
        ("try { g(); } catch (final A | B e) { } catch (C e) { }", "catch A | B; catch C"),
        ("g(x -> x > 1, () -> { if (a) return; });", "value x > 1; if a"),
        ("synchronized (a ? x : y) { if (b) g(); }", "ternary a; if b"),
        ("@A(1 < 2) int x = 1; new B() { void h() { if (a) g(); } };", ""),
        (
            "switch (o) { case A a when a.x > 0 && b -> g(); default -> g(); }",
            "switch o; guard a.x > 0; guard b",
        ),
        ('if (g(a, // why\n  "x  y" /* and */)) g();', 'if g(a, "x  y" )'),
    ],
)
def test_decisions(code, expected):
    method = method_of(code)
    assert "; ".join(f"{d.kind} {d.condition}" for d in method.decisions) == expected
    assert set(method.cfg.required) == set(range(len(method.branches))), "some path leads to each branch"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("switch (a) { case 1: case 2: g(); case 3: }", ["case 1, 2", "case 3", "no match"]),
        ("switch (a) { case 1: default: g(); case'c': g(); }", ["case 1, default", "case 'c'"]),
        ("switch (a) { case 1, 2 -> g(); };", ["case 1, 2", "no match"]),
        ("switch (a) { }", ["no match"]),
        ("x = switch (a) { case B -> 1; case C -> 2; };", ["case B", "case C"]),
        ("switch (a) { case B b -> g(); case C(int x) -> g(); }", ["case B b", "case C(int x)"]),
        ("switch (a) { case null, default -> g(); }", ["case null, default"]),
        ("switch (a) { case S.B(S.C(var x), int y) -> g(); }", ["case S.B(S.C(var x), int y)"]),
        (
            "switch (a) { case B _, S.C<D, E>(_) -> g(); case final D d -> g(); }",
            ["case B _, S.C<D, E>(_)", "case final D d"],
        ),
    ],
)
def test_switch_arms(code, expected):
    assert [branch.outcome for branch in method_of(code).branches] == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("if (a && z) g();", "a: true"),
        ("if (!(a || b) && z) g();", "a: false; b: false"),
        ("if (a || b) if (z) g();", ""),
        ("if (a) g(); if (z) g();", ""),
        ("if (a) return; if (b) throw e; if (z) g();", "a: false; b: false"),
        ("while (a) g(); if (z) g();", "a: false"),
        ("while (a) { if (b) break; } if (z) g();", ""),
        ("for (;;) { if (a) continue; if (b) break; } if (z) g();", "a: false; b: true"),
        ("do { if (a) continue; return; } while (z);", "a: true"),
        ("for (; a; x = z ? 1 : 2) { if (b) break; }", "a: true; b: false"),
        ("for (A a : all) if (z) g();", "all: enters"),
        ("o: for (;;) { while (a) { if (b) break o; } } if (z) g();", "a: true; b: true"),
        ("o: do { for (;;) { if (a) continue o; } } while (z);", "a: true"),
        ("o: { if (a) break o; return; } if (z) g();", "a: true"),
        ("switch (s) { case 1: g(); case 2: if (z) g(); }", ""),
        ("switch (s) { case 1: break; case 2: if (z) g(); }", "s: case 2"),
        ("switch (s) { case 1 -> g(); case 2 -> { if (z) g(); } }", "s: case 2"),
        ("switch (s) { case 1: return; } if (z) g();", "s: no match"),
        ("for (;;) { switch (s) { case 1: continue; default: break; } if (z) g(); }", "s: default"),
        ("x = switch (s) { case 1: yield 1; default: throw e; }; if (z) g();", "s: case 1"),
        ("switch (s) { case A x when a -> { if (z) g(); } default -> g(); }", "s: case A x; a: true"),
        ("switch (s) { case A x when a -> g(); default -> { if (z) g(); } }", "s: default"),
        ("if (a) return; try { g(); } catch (E e) { if (z) g(); }", "a: false; E: caught"),
        ("try { return; } catch (E e) { } if (z) g();", "E: caught"),
        ("try { if (a) return; } finally { if (z) g(); }", ""),
        ("try { if (a) return; } finally { g(); } if (z) g();", "a: false"),
        ("for (;;) try { if (a) break; } finally { if (b) return; } if (z) g();", "a: true; b: false"),
        ("if (a) g(() -> { if (b) return; if (z) g(); });", "a: true; b: false"),
        ("g(() -> { if (a) return; throw e; }); if (z) g();", ""),
    ],
)
def test_guards_of_z(code, expected):
    method = method_of(code)
    assert named(guards(method, find(method, "z: true"))) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("if (a && b || z) g();", "a: false; z: true"),
        ("while (a) { if (b) g(); } if (z) g();", "a: false; z: true"),
        ("if (a) { if (b) g(); } g(); g(); if (z) g();", "a: false; z: true"),
        ("if (false) { if (z) g(); }", "z: true"),
    ],
)
def test_shortest_path_to_z(code, expected):
    method = method_of(code)
    assert named(path_to(method, find(method, "z: true"))) == expected


@pytest.mark.parametrize(
    ("covered", "expected"),
    [
        ([], "a: true; a: false"),
        (["a: false"], "a: true; c: true; c: false"),
        (["a: true", "b: true"], "a: false; b: false"),
        (["a: true", "a: false", "b: true", "b: false", "c: true", "c: false"], ""),
    ],
)
def test_frontier_hides_what_lies_behind_a_missed_branch(covered, expected):
    method = method_of("if (a && b) return; if (c) g();")
    assert named(frontier(method, {find(method, name) for name in covered})) == expected


DEPTH = 1200  # Python allows 1,000 frames


@pytest.mark.parametrize(
    "code",
    [
        "".join(f"if (x == {n}) g(); else " for n in range(DEPTH)) + "g();",
        "if (a) {" * DEPTH + "}" * DEPTH,
        "x = " + " + ".join(["(a ? 1 : 2)"] * DEPTH) + ";",
        "x = " + " || ".join(["a"] * DEPTH) + ";",
        "x = " + "a ? 1 : " * DEPTH + "2;",
        "x = " + "y -> a ? null : " * DEPTH + "null;",
        "try { if (a) return; } finally {" * 40 + "}" * 40,
    ],
    ids=["else-if", "blocks", "sum", "or", "ternary", "lambda", "finally"],
)
def test_depth_is_no_limit(code):
    method = method_of(code)
    last = method.branches[-1]
    assert len(method.decisions) == code.count("if") + code.count("?") + code.count("||") + ("||" in code)
    assert set(guards(method, last)) < set(path_to(method, last))
