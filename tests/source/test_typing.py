"""What a keystroke costs, and that the short cuts give what the long way would."""

import random
from pathlib import Path

import pytest

from branchlight.source import outline
from branchlight.source.files import read_text
from branchlight.source.limits import DEEPEST_NESTING, MOST_BYTES, refusal_of
from branchlight.source.lines import Original
from branchlight.source.parser import parse
from branchlight.source.text import Edit, Span, Text, apply_edits, difference
from branchlight.source.window import Typing
from tests.support import REPOSITORY

SNIPPETS = [
    *"{}();\"'\n é",
    *["/*", "*/", "//", '"""', "/** Doc. */", " private ", "} class B {", "static { }", "class C { }"],
    *["if (x) go();", "void g() { if (q) { } }", "int z = p ? 1 : 2;", "new A() { void h() { } };", ""],
]


def everything(file):
    def places(method):
        decisions = [(each.key, each.span, each.line, each.condition) for each in method.decisions]
        branches = [(each.key, each.span, each.line, each.decision.span) for each in method.branches]
        own = {name: getattr(method, name) for name in method.__dataclass_fields__}
        return own, decisions, branches

    return file.package, file.problems, list(map(places, file.methods)), list(map(places, file.plain_fields))


@pytest.mark.parametrize("seed", range(12))
def test_typing_equals_a_fresh_parse_whenever_it_sees_no_problem(seed):
    chance = random.Random(seed)
    path = chance.choice(sorted((REPOSITORY / "tests").glob("[cp]*/**/*.java")))
    sound = read_text(path)
    typing = Typing(parse(path, sound))
    for _ in range(30):
        content = sound.content
        at = content.find(chance.choice(";{}"), chance.randrange(len(content))) + 1
        text = sound.edited(
            Edit(Span(at, min(at + chance.choice([0, 0, 3]), len(content))), chance.choice(SNIPPETS))
        )
        typed = typing.update(text)
        if not typed.problems:
            assert everything(typed) == everything(parse(path, text)), text.content
            sound = text
        else:
            assert everything(typing.update(sound)) == everything(parse(path, sound))


def test_a_keystroke_reads_only_the_method_that_it_is_in(monkeypatch):
    methods = [f"    int f{n}(int a) {{\n        return a > {n} ? 1 : 0;\n    }}\n" for n in range(300)]
    text = Text(f"class A {{\n{''.join(methods)}}}\n")
    typing = Typing(parse(Path("A.java"), text))
    read, read_member = [], outline.read_member
    monkeypatch.setattr(
        outline, "read_member", lambda node, *rest: read.append(node) or read_member(node, *rest)
    )
    keys = '\n        if (a < 0) { log("no"); }'
    for at, key in enumerate(keys, text.content.index("{", text.content.index("f7(")) + 1):
        text = text.edited(Edit(Span(at, at), key))
        file = typing.update(text)
        assert [text.slice(each.decisions[0].span) for each in file.methods if each.name != "f7"] == [
            f"a > {n}" for n in range(300) if n != 7
        ]
    assert len(read) <= 2 * len(keys)
    assert [each.condition for each in file.methods[7].decisions] == ["a < 0", "a > 7"]


def test_edits_keep_the_line_index_and_lines_are_found_again():
    chance = random.Random(0)
    for _ in range(2000):
        old = Text("".join(chance.choices("ab\r\n", k=chance.randrange(20))))
        span = Span(*sorted(chance.choices(range(len(old.content) + 1), k=2)))
        edit = Edit(span, "".join(chance.choices("ab\r\n", k=chance.randrange(4))))
        new, fresh = old.edited(edit), apply_edits(old, [edit])
        lines = [fresh.line_span(line + 1) for line in range(fresh.line_count)]
        assert [new.line_span(line + 1) for line in range(new.line_count)] == lines
        changed = difference(old.content, new.content)
        assert changed.end - changed.start <= span.end - span.start
        texts = {line: old.slice(old.line_span(line)) for line in range(1, old.line_count + 1)}
        moves = Original(old).moves_to(new)
        assert all(new.slice(new.line_span(line)) == its for line, its in moves.carry(texts).items())
        assert {moves.place_of(line) for line in texts} - {None} == moves.carry(texts).keys()


def test_lines_between_distant_edits_keep_their_marks():
    lines = [f"line {n}" if n % 3 else "}" for n in range(1, 5001)]
    new = ["import x;", *lines[:2000], *lines[2001:4990], "typed", "typed", *lines[4990:]]
    moves = Original(Text("\n".join(lines))).moves_to(Text("\r\n".join(new)))
    assert list(map(moves.place_of, (1, 2000, 2001, 2002, 4990, 4991))) == [2, 2001, None, 2002, 4990, 4993]


@pytest.mark.parametrize(
    ("code", "refusal"),
    [
        ("(" * DEEPEST_NESTING + ")" * DEEPEST_NESTING, None),
        ("\n{" * (DEEPEST_NESTING + 1), "A.java:502 lies within more than 500 brackets"),
        (f'"{"(" * 1000}" // {"{" * 1000}', None),
        (" " * MOST_BYTES, None),
        (" " * (MOST_BYTES + 1), "A.java has 4,000,001 bytes"),
    ],
    ids=["deep", "too deep", "not code", "large", "too large"],
)
def test_limits(tmp_path, code, refusal):
    (tmp_path / "A.java").write_bytes(code.encode())
    found = refusal_of(tmp_path / "A.java", "utf-8")
    assert (found and found.cause[: len(refusal or "")]) == refusal


def test_typing_within_a_new_line_reuses_the_moves_until_the_line_is_as_it_was():
    original = Original(Text("one\ntwo\nthree\n"))
    first, second, undone, parted = (
        original.moves_to(Text(f"one\n{line}\nthree\n")) for line in ("twos", "twoso", "two", "tw\no")
    )
    assert second is first
    assert [[moves.place_of(line) for line in (1, 2, 3)] for moves in (second, undone, parted)] == [
        [1, None, 3],
        [1, 2, 3],
        [1, None, 4],
    ]
