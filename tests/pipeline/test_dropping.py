"""Dropping single tests from an insertion gives what would have been written without them."""

from itertools import combinations
from pathlib import Path

import pytest

from branchlight.api.interactive.dropping import keeping
from branchlight.pipeline.generated import Generated
from branchlight.source.text import Edit, Span, Text, apply_edits

TESTS = {
    "sums": (
        "    /* Not assertThrows. */\n    void sums() { assertEquals(1, 1); }",
        "static a.A.assertEquals",
    ),
    "fails": ("    void fails() {\n\n        assertThrows();\n    }", "static a.A.assertThrows"),
    "lists": ('    void lists() { List.of("import x.Y;"); }', "java.util.List"),
}
OLD = "package p;\n\nimport a.Test;\n\nclass T {\n    @Test void old() {}\n}\n"


def written(names: tuple[str, ...], exists: bool, newline: str) -> Generated:
    methods = "\n\n".join(TESTS[name][0] for name in names)
    imports = [f"import {TESTS[name][1]};\n" for name in names]
    static, plain = (
        "".join(each for each in imports if ("static" in each) == kind) for kind in (True, False)
    )
    static += "\n" * bool(static)
    old = OLD.replace("\n", newline)
    if exists:
        pieces = [
            (old.index("import"), static),
            (old.index("Test;") + len("Test;"), plain and "\n" + plain.rstrip()),
            (old.rindex("}"), f"\n{methods}\n"),
        ]
    else:
        pieces = [(0, f"package p;\n\n{static}{plain}import a.Test;\n\n@Test class T {{\n\n{methods}\n}}\n")]
    edits = tuple(Edit(Span(at, at), text.replace("\n", newline)) for at, text in pieces if text)
    after = apply_edits(Text(old * exists), edits)
    sources = {name: TESTS[name][0].replace("\n", newline) for name in names}
    added = {name: Span(0, len(text)).shifted(after.content.index(text)) for name, text in sources.items()}
    tests = {name: f"T#{name}" for name in names}
    return Generated(Path("T.java"), "utf-8", Text(old) if exists else None, edits, after, added, tests)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("exists", [True, False])
def test_what_is_kept_is_as_if_written_alone(exists, newline):
    everything = written(tuple(TESTS), exists, newline)
    for names in (names for size in (1, 2, 3) for names in combinations(TESTS, size)):
        kept, alone = keeping(everything, names), written(names, exists, newline)
        assert (kept.after, kept.edits) == (alone.after, alone.edits)
        assert (kept.added, kept.tests) == (alone.added, alone.tests)
