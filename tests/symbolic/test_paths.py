"""Tables, classes of paths and followed paths, through one warm engine."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from branchlight.api.features.paths import Paths
from branchlight.api.results import FileResult
from branchlight.cli.arguments import parse_arguments
from branchlight.cli.commands import request_of
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.pipeline.engine import Engine, Limits
from branchlight.pipeline.file_context import FileContext
from branchlight.pipeline.paths.classification import MOST_PATHS, classify_paths, follow_path
from branchlight.pipeline.paths.reports import paths_json
from branchlight.project.settings import Settings
from branchlight.solve.symbolic.host import SubjectHost
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.proof.prover import Prover
from branchlight.solve.symbolic.queries import SmtSolver
from branchlight.source.notation import read_path
from branchlight.source.structure import Method
from tests.shop import MAIN, write_shop

LIMITS = Limits(None, 800, 0)
IFS = "".join(f"if (n == {k}) n++;\n" for k in range(0, 120, 2))
WIDE = f"package shop; public class Wide {{ public static void wide(int n) {{\n{IFS}}} }}"
CLASSES = {
    "share": [
        ("11:true", "valid", "sum = -1, people = 0"),
        ("11:false", "division by zero", "sum = 0, people = 3"),
        ("11:false 15:true 15.2:true", "infeasible", "`15.2:true` cannot be: line 11 already rules out"),
        ("11:false 15:true 15.2:false", "valid", "sum = 10, people = 4"),
        ("11:false 15:false", "valid", "sum = 0, people = 0"),
    ],
    "depth": [("29:true", "valid", "n = 0"), ("29:false", "valid", "n = 1")],
    "hidden": [("38:true", "valid", "by = 72"), ("38:false", "valid", "by = 0")],
    "read": [("42:true", "valid", "in = "), ("42:false", "valid", "in = ")],
    "quit": [
        ("46:true", "unknown", "on the way the code calls System.exit(3)"),
        ("46:false", "valid", "code = 0"),
    ],
    "stored": [
        ("55:true", "infeasible", "line 53 has `level = 1`"),
        ("55:false 55.2:true", "infeasible", "line 54 has `a[0] = 1`"),
        ("55:false 55.2:false", "valid", "a = "),
    ],
}


@pytest.fixture(scope="module")
def engine(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Engine]:
    more = {"Routes": Path(__file__).with_name("Routes.java").read_text(), "Wide": WIDE}
    root = write_shop(
        tmp_path_factory.mktemp("paths"), {f"{MAIN}/{n}.java": text for n, text in more.items()}
    )
    with closing(Engine(root)) as engine:
        engine.load(Settings(), Job())
        engine.measure([root / MAIN / f"{name}.java" for name in (*more, "Tickets")], Job())
        yield engine


def find(engine: Engine, name: str, class_: str = "Routes") -> tuple[FileContext, Method]:
    context = engine.file_context(engine.root / MAIN / f"{class_}.java", Job())
    return context, next(method for method in context.subject.file.methods if method.name == name)


def explain(engine: Engine, *flags: str) -> str:
    context, method = find(engine, "fare", "Tickets")
    feature = Paths(request_of(parse_arguments(["explain", "Tickets.java", *flags])))
    (extra,) = feature.file(engine, FileResult(context.report, [method]), LIMITS, Job()).extras
    lines = ("".join(p if isinstance(p, str) else p[0] for p in line) for line in extra.lines)
    return "\n".join(lines).rpartition("Tickets.java")[2]


@pytest.mark.parametrize("name", CLASSES)
def test_classes(engine: Engine, name: str) -> None:
    rows = paths_json(classify_paths(*find(engine, name), LIMITS, Job()))["paths"]
    assert [(row["path"], row["verdict"]) for row in rows] == [each[:2] for each in CLASSES[name]]
    for row, (_, _, said) in zip(rows, CLASSES[name], strict=True):
        assert said in (row["reason"] or row["inputs"])
        assert row["through"] == ("raise" if name == "hidden" else None)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("alias", "63:true"),
        ("called", "69:true"),
        ("raced", "74:true"),
        ("locked", "80:true"),
        ("caught", "87:true 89:caught 90:true"),
        ("printed", "98:true"),
        ("initialised", "113:true"),
    ],
)
def test_no_trap_is_proved_dead(engine: Engine, name: str, text: str) -> None:
    context, method = find(engine, name)
    prover, path = Prover(Program(SubjectHost(context.subject)), SmtSolver(0)), read_path(method, text)[0]
    flow = prover.along([branch.key for branch in path], frozenset(branch.key for branch in method.branches))
    assert flow
    assert not prover.prove_start(flow, len(path), 3_000_000)


def test_follow_a_long_path(engine: Engine) -> None:
    """Each item is the least so far, and goes all the way to the front."""
    text = " ".join(f"19:true (20:true 20.2:true)x{k} 20:false" for k in range(1, 9)) + " 19:false"
    (answer,) = follow_path(*find(engine, "sort"), text, LIMITS, Job()).answers
    assert (answer.verdict, len(answer.path)) == ("valid", 89)
    items = [int(number) for number in re.findall(r"-?\d+", answer.inputs or "")]
    assert len(items) == 9
    assert items == sorted(set(items), reverse=True)


def test_follow_into_a_catch_and_onward(engine: Engine) -> None:
    followed = paths_json(follow_path(*find(engine, "caught"), "87:true 89:caught ...", LIMITS, Job()))
    assert [(row["path"], row["outcome"]) for row in followed["paths"]] == [
        ("87:true 89:caught 90:true", "returns 1")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("15:true", "At its start, `fare` does not come to `15:true`. Next comes `12:true` or `12:false`."),
        ("12:true 13:true 15:true", "does not come to `15:true`. It ends there."),
        ("9:false 12:true", "`9:false` is a constant"),
    ],
)
def test_no_path_of_the_method(engine: Engine, text: str, message: str) -> None:
    with pytest.raises(UserError, match=re.escape(message)):
        explain(engine, "--follow", text)


def test_too_many_paths(engine: Engine) -> None:
    paths = classify_paths(*find(engine, "wide", "Wide"), Limits(0.001, None, 0), Job())
    assert (len(paths.answers), paths.complete) == (MOST_PATHS, False)
    assert {answer.reason for answer in paths.answers} == {"time ran out"}


def test_the_table_as_text(engine: Engine) -> None:
    table = explain(engine, "--table")
    assert re.sub(r"age = \d+, member = (\w+) +", r"age = N, member = \1  ", table) == TABLE


def test_the_paths_as_text(engine: Engine) -> None:
    assert explain(engine, "--follow", "12:false 15:true") == FOLLOWED


TABLE = """:8 fare
  12      age < 18
  13      member
  15      age < 5

  12     13     15     Tested  Inputs                    Then
  true   true   -      no      age = N, member = true  returns 1
  true   false  -      no      age = N, member = false  returns 2
  false  -      false  yes     age = N, member = false  returns 4
  No row for 15:true (infeasible): never true: line 12 already rules out `age < 18`
"""
FOLLOWED = """:8 fare
  12      age < 18
  13      member
  15      age < 5

  infeasible        12:false 15:true
                    Why:    `15:true` cannot be: line 12 already rules out `age < 18`"""
