"""Half-typed code, and parsing again after an edit."""

import random
from pathlib import Path

import pytest

from branchlight.source.files import read_text
from branchlight.source.parser import Document, parse
from branchlight.source.text import Text
from tests.source.snippets import parsed
from tests.support import REPOSITORY

SHOP = """package shop;

public class Shop {
    int before(int a) {
        return a > 1 ? 1 : 0;
    }
    $MEMBER
    void edited(int b) {
        if (b > 2) {
            $STATEMENT
        }
    }

    /** Comes after. */
    int after(int c) {
        return c > 3 ? 1 : 0;
    }

    enum Size {
        SMALL, $CONSTANT LARGE;

        boolean fits(int d) {
            return d > 4;
        }
    }
}
"""
OTHERS = {"Shop.before(int)": "a > 1", "Shop.after(int)": "c > 3", "Shop.Size.fits(int)": "d > 4"}
SNIPPETS = [
    *"{}();\"'\\@<>?:,.é🎂\n ",
    *["/*", "*/", "//", '"""', "\\u0041", "\\u007b", "->", "else", "case", "class", "enum", "new"],
    *["if (x) ", " && y", "return;", "void g() { if (q) { } }", "int z = p ? 1 : 2;", "try {"],
]


def shop(member="", statement="go();", constant=""):
    return SHOP.replace("$MEMBER", member).replace("$STATEMENT", statement).replace("$CONSTANT", constant)


def conditions(file):
    return {method.key: method.decisions[0].condition for method in file.methods if method.decisions}


def everything(file):
    methods = [
        (
            {**vars(method), "branches": [vars(branch) for branch in method.branches]},
            [vars(decision) for decision in method.decisions],
        )
        for method in (*file.methods, *file.plain_fields)
    ]
    return file.package, file.problems, methods


@pytest.mark.parametrize(
    "statement",
    [
        "if (x) {",
        "}",
        "} }",
        "{ { {",
        'go("half',
        "go('",
        "go(",
        "/* note",
        'go("""',
        "x = ",
        "for (",
        "a.b.",
    ],
)
def test_a_half_typed_statement_costs_only_its_method(statement):
    file = parsed(shop(statement=statement))
    assert conditions(file).items() >= OTHERS.items()
    assert file.problems
    assert all(7 < file.text.line_of(problem.span.start) < 13 for problem in file.problems)


@pytest.mark.parametrize(
    "member",
    [
        "private int",
        "void g(",
        "void g(int a, ) { }",
        "void g() {",
        "int x = ",
        "class B {",
        "class",
        "}",
        "@A(",
    ],
)
def test_a_half_typed_member_costs_no_other(member):
    file = parsed(shop(member=member))
    assert conditions(file) == {**OTHERS, "Shop.edited(int)": "b > 2"}
    assert {file.text.line_of(problem.span.start) for problem in file.problems} <= {7, 8}
    assert file.problems


@pytest.mark.parametrize(
    "code",
    [
        shop(constant="HALF("),
        shop(constant="HALF { void g( },"),
        shop().replace("Shop {", "Shop extends {"),
        shop().replace("package shop;", "import java."),
        shop().rstrip("}\n "),
        shop().replace("        }\n    }\n\n    /**", "        }\n\n    /**"),
    ],
)
def test_damage_around_methods_costs_none(code):
    file = parsed(code)
    assert conditions(file) == {**OTHERS, "Shop.edited(int)": "b > 2"}
    assert file.problems


def test_a_broken_method_is_still_listed_and_says_so():
    file = parsed(shop(statement="go(1 +);"))
    assert [method.name for method in file.methods if method.broken] == ["edited"]
    assert [file.text.line_of(problem.span.start) for problem in file.problems] == [10]


@pytest.mark.parametrize("statement", ["if (x) go();\n\n", "if (x) { go("])
def test_only_the_edited_method_is_rebuilt(statement):
    document = Document(Path("Shop.java"))
    old = document.update(Text(shop()))
    new = document.update(Text(shop(statement=statement)))
    assert new.methods == old.methods
    assert [a.name for a, b in zip(old.methods, new.methods, strict=True) if a.cfg is not b.cfg] == ["edited"]
    assert new.text.slice(new.branches[-1].span) == "d > 4"
    assert new.branches[-1] == old.branches[-1]


@pytest.mark.parametrize("seed", range(12))
def test_incremental_equals_fresh_after_random_edits(seed):
    chance = random.Random(seed)
    path = chance.choice(sorted((REPOSITORY / "tests").glob("[cp]*/**/*.java")))
    document = Document(path)
    history = [read_text(path).content]
    for _ in range(40):
        # Going back now and then keeps the text near enough to Java.
        content = history[-1] if chance.random() < 0.6 else chance.choice(history[:3])
        start = chance.randrange(len(content) + 1)
        if chance.random() < 0.5:
            start = content.find(";", start) + 1
        end = start + chance.choice([0, 0, 1, chance.randrange(40)])
        history.append(content[:start] + chance.choice([*SNIPPETS, ""]) + content[end:])
        text = Text(history[-1])
        assert everything(document.update(text)) == everything(parse(path, text)), text.content
