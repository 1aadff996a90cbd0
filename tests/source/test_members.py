"""The methods that a file has, and where their marks go."""

import pytest

from branchlight.source.files import read_text
from branchlight.source.parser import parse
from tests.source.snippets import named, parsed
from tests.support import REPOSITORY

KINDS = parsed("""
package shop . tills;
public class A<T> {
    static final int PLAIN = 1;
    static int size = PLAIN > 0 ? 1 : 2, other;
    static { }
    { }
    /** Not this. */ int bare;
    /**
     * Makes one.
     *   @param all <b>items</b>
     */
    // checked
    @Deprecated protected A(final @B(1) java.util.List<T> all, int grid[] [], String @B ... rest) { }
    private static void run(A<T> this) {
        new java.util.ArrayList<T>() { public int size() { return 0; } };
        class Local { void go() { } }
    }
    interface I { void none(); default void some() { } }
    enum E { ON(size > 1) { void flip() { } }, OFF(true); E(boolean b) { } }
    record R(int low, int... rest) { R { } }
}""")


def case(name):
    path = REPOSITORY / "tests" / "cases" / f"{name}.java"
    file = parse(path, read_text(path))
    assert not file.problems
    return file


def test_every_kind_of_member():
    assert not KINDS.problems
    assert [(m.key, m.kind, m.visibility, m.static, KINDS.binary_name(m)) for m in KINDS.methods] == [
        ("A.size", "field", "package", True, "shop.tills.A"),
        ("A.static()", "initializer", "private", True, "shop.tills.A"),
        ("A.initializer()", "initializer", "private", False, "shop.tills.A"),
        ("A.A(java.util.List<T>, int[][], String...)", "constructor", "protected", False, "shop.tills.A"),
        ("A.run()", "method", "private", True, "shop.tills.A"),
        ("A.run().new ArrayList.size()", "method", "public", False, None),
        ("A.run().Local.go()", "method", "package", False, None),
        ("A.I.some()", "method", "public", False, "shop.tills.A$I"),
        ("A.E.ON", "field", "public", True, "shop.tills.A$E"),
        ("A.E.ON.ON.flip()", "method", "package", False, None),
        ("A.E.E(boolean)", "constructor", "private", False, "shop.tills.A$E"),
        ("A.R.R(int, int...)", "constructor", "package", False, "shop.tills.A$R"),
    ]


def test_javadoc_belongs_to_the_next_member_only():
    assert [method.javadoc for method in KINDS.methods if method.javadoc] == [
        "Makes one.\n  @param all <b>items</b>"
    ]


def test_method_at_gives_the_innermost():
    content = KINDS.text.content
    assert KINDS.method_at(content.index("return 0")).owner == "A.new ArrayList"
    assert KINDS.method_at(content.index("class Local")).name == "run"
    assert KINDS.method_at(content.index("int bare")) is None


def test_keys_are_unique_even_in_duplicated_code():
    file = parsed("class A { void f() { if (a) g(); if (a) g(); } void f() { if (a) g(); } }")
    assert (len(set(file.methods)), len(set(file.branches))) == (2, 6)


@pytest.mark.parametrize(
    "code",
    [
        "import module java.base; class A { A() { if (z) g(); } }",
        "class A { A() { if (z) throw e; super(); } }",
        "class A { A() { int x = z ? 1 : 2; this(x); } }",
        "class A { void f() { switch (o) { case B _, C _ when z -> g(); default -> g(); } } }",
        "class A { void f() { if (o instanceof S.B<T>(S.C(final int x), var y) && z) g(); } }",
        "int count; void main() { if (z) g(); }",
        "\ufeffclass Größe { void größe(int ä) { if (z) g(); } }\x1a",
        'class A { String s = """\n  } \\""" " /* \n"""; char c = \'"\'; void f() { if (z) g(); } }',
        "class A { void \U0001d453(int \xe9) { if (z) g(\xe9); } }",
        r"class A { void \u03c0() { if (z) g(); } }",
        "class A {\r // note\r void f() { if (z) g(); } }",
        r"class A { void f() { // note \u000a \u0069f (z\u0029 g(); } }",
        r"class A { void f() { g(\u0022a\u0022, '\\', 1\u0030); x = \u0061b \u0026\u0026 z; } }",
        r"class A { void f() { /* \\u002a/ */ if (z) g(); } }",
    ],
)
def test_valid_java_that_trips_parsers(code):
    file = parsed(code)
    assert not file.problems
    assert file.text.slice(file.decisions[-1].span) == "z"


def test_two_escapes_spell_one_character_of_a_name():
    assert [method.name for method in parsed(r"class A { void \ud835\udc53() {} }").methods] == ["\U0001d453"]


def test_marks_land_at_utf16_columns_among_odd_separators():
    file = case("GreetingCard")
    assert [(d.condition, d.line, file.text.position(d.span.start, "utf-16")) for d in file.decisions] == [
        ("age == 100", 7, (6, 23)),
        ("formal", 7, (6, 46)),
        ("age < 13", 10, (9, 20)),
    ]


def test_resources_add_no_branch():
    assert [branch.line for branch in case("HeadingFinder").branches] == [8, 8, 10, 10]


def test_a_switch_expression_has_no_hidden_default():
    assert named(case("TrafficSignal").decisions[-1].branches) == "light: case RED, AMBER; light: case GREEN"


def test_conditions_among_unicode_escapes():
    assert [decision.condition for decision in case("QuoteTrimmer").decisions] == [
        r'text.startsWith("\u005c"")',
        "text.indexOf(APOSTROPHE) == 0",
        r'text.equals("\uu004bg")',
    ]
