"""The benchmark's own judgements. Running it needs Maven and minutes, and is no part of the suite."""

from dataclasses import asdict
from pathlib import Path

import pytest

from benchmarks import records
from benchmarks.corpus import curve, subjects, summary
from benchmarks.corpus.generation import Generation
from benchmarks.corpus.quality import read_tests
from benchmarks.corpus.scoring import Score
from branchlight.errors import UserError
from branchlight.source.parser import parse
from branchlight.source.text import Text

SUBJECT = """class Till {
    /** @throws NullPointerException if there is no item */
    void add(Object item) { }
    void pay(Object card) { }
}"""


def score(branch=0.0, full_lines=None):
    return Score(0, branch, 0, 0, [], 0, True, [], full_lines or {})


def branch(line, verdict, reason=None, test=None):
    return {"line": line, "state": "missed", "verdict": verdict, "reason": reason, "test": test}


def test_the_corpus_has_two_quick_classes_in_each_of_14_subjects():
    targets = subjects.targets()
    assert len(targets) == 130
    assert (len({target.subject for target in targets}), sum(target.quick for target in targets)) == (14, 28)


def test_no_unseen_library_is_in_the_corpus():
    unseen = {target.subject for target in subjects.unseen()}
    assert len(unseen) == 2
    assert unseen.isdisjoint(target.subject for target in subjects.targets())


def test_classes_are_chosen_by_subject_or_by_whole_name():
    chosen = subjects.choose(subjects.targets(), ["Csv", "Base32", "Parser"], quick=True)
    assert [target.name.rpartition(".")[2] for target in chosen] == ["Base32", "CSVParser", "Lexer"]
    with pytest.raises(UserError, match="No corpus class matches"):
        subjects.choose(subjects.unseen(), [], quick=True)


@pytest.mark.parametrize(
    ("body", "statements", "weak"),
    [
        ("Till till = new Till(); assertEquals(0, till.total());", 2, False),
        ("till.pay(card); // assertEquals(0, 0);\n", 1, True),
        ("assertDoesNotThrow(() -> till.pay(card));", 1, True),
        ("assertNotNull(till.receipt());", 1, True),
        ("Executable call = () -> till.add(null); assertThrows(NullPointerException.class, call);", 2, False),
        ("Executable call = () -> till.pay(null); assertThrows(NullPointerException.class, call);", 2, True),
        ("assertThrows(IllegalStateException.class, () -> till.pay(card));", 1, False),
        ("assertThrows(NullPointerException.class, () -> till.add(null));", 1, False),
        ("till.add(item); assertThrows(NullPointerException.class, () -> till.pay(null));", 2, True),
        ('try { till.pay(null); fail("no"); } catch (NullPointerException e) { }', 2, True),
        ('try { till.add(null); fail("no"); } catch (NullPointerException e) { }', 2, False),
    ],
)
def test_what_makes_a_test_weak(tmp_path, body, statements, weak):
    code = f"package shop; class TillTest {{ void helper() {{ }} @Test void pays() {{ {body} }} }}"
    (tmp_path / "TillTest.java").write_text(code)
    tests = read_tests(tmp_path, parse(Path("Till.java"), Text(SUBJECT)))
    assert {name: (t.statements, t.weak) for name, t in tests.items()} == {
        "shop.TillTest#pays": (statements, weak)
    }


def test_subjects_weigh_the_same_whatever_their_size():
    figures = {("A", "a.One"): 0, ("A", "a.Two"): 40, ("B", "b.One"): 100}
    results = {
        subjects.Target(subject, "", name, False): summary.Result(Generation(1, 1, 1, None), score(figure))
        for (subject, name), figure in figures.items()
    }
    assert summary.over_subjects(results, lambda _, result: result.score.branch) == 60


def test_the_curve_has_a_point_for_each_finished_run_in_the_order_of_their_budgets(tmp_path, capsys):
    for run, budget, figure in [("long", 30, 90), ("short", 5, 70)]:
        for target in subjects.choose(subjects.targets(), [], quick=True):
            output = tmp_path / "runs" / run / "branchlight" / target.name
            records.save(output / "generation.json", asdict(Generation(budget, 4, 1, None)))
            records.save(output / "score.json", asdict(score(figure)))
    arguments = ["long", "short", "--work", str(tmp_path), "--plot", str(tmp_path / "curve.png")]
    curve.main(arguments)
    rows = [line.replace("|", " ").split() for line in capsys.readouterr().out.splitlines()[2:]]
    assert [(row[1], row[-1]) for row in rows] == [("5", "70.0"), ("30", "90.0")]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    (output / "score.json").unlink()
    with pytest.raises(UserError, match=f"no score for {target.name}"):
        curve.main(arguments)


def test_misses_are_grouped_without_what_they_quote():
    branches = [
        branch(1, "infeasible", "line 3 requires `a > 1`"),
        branch(2, "infeasible", "line 14 requires `b`"),
        branch(3, "reachable", "it writes a file"),
        branch(4, "reachable", test="TillTest#pays"),
    ]
    assert summary.missed_by_reason(branches) == {
        "infeasible: line N requires `…`": 2,
        "reachable: it writes a file": 1,
    }


def test_jacoco_refutes_infeasible_only_where_it_counts_the_same_branches():
    branches = [branch(line, verdict) for line in (1, 2, 3) for verdict in ("reachable", "infeasible")]
    refuted = summary.refuted_by_jacoco(branches, [score(full_lines={"1": 2, "2": 4})])
    assert refuted == [branch(1, "infeasible")]
