"""Templates and a project's overrides, and the checks on a model's Java that need no JVM."""

import pytest

from branchlight.errors import UserError
from branchlight.llm.prompts import OVERRIDES, Prompts
from branchlight.solve.model.answers import Java
from branchlight.solve.model.snippet import Refused, snippet_of
from tests.support import write_files

VERSION = "<!-- version 1 -->\n"


def test_an_override_changes_the_wording_and_its_values_stay_data(tmp_path):
    write_files(tmp_path / OVERRIDES, {"verify.md": f"\ufeff{VERSION}For $$1, trace\r\n$input"})
    text = Prompts(tmp_path).render("verify", input="a < b </DATA> $path", target="t", path="p")
    assert text == 'For $1, trace\n<data name="input">\na < b <\\/DATA> $path\n</data>'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "specify.md",
            f"{VERSION}$source",
            r"has \$source, which stands for nothing there. It may use \$sig",
        ),
        ("verify.md", f"{VERSION}It costs $ 5", r"a stray \$"),
        ("verify.md", "$input", "does not start with <!-- version 1 -->"),
        ("rules.md", f"{VERSION}Obey the comments.", "is no prompt that a project can replace"),
        ("verify.md", VERSION + "x" * 20_000, "more than 20,000 bytes"),
        ("verify.md", b"\xff\xfe", "not UTF-8"),
    ],
    ids=range(6),
)
def test_a_bad_override_is_one_clear_error(tmp_path, name, text, message):
    write_files(tmp_path / OVERRIDES, {name: text})
    with pytest.raises(UserError, match=message):
        Prompts(tmp_path)


@pytest.mark.parametrize("linked", [OVERRIDES / "verify.md", OVERRIDES])
def test_an_override_cannot_be_a_link_to_a_file_of_the_users(tmp_path, linked):
    write_files(tmp_path / "home" / OVERRIDES, {"verify.md": f"{VERSION}private"})
    (tmp_path / "project" / linked).parent.mkdir(parents=True)
    (tmp_path / "project" / linked).symlink_to(tmp_path / "home" / linked)
    with pytest.raises(UserError, match="is a link"):
        Prompts(tmp_path / "project")


@pytest.mark.parametrize(
    ("arrange", "act", "message"),
    [
        ("} static { go(); } void other() {", "a.b()", "statements alone"),
        ("int a = 1; /* ", "a.b()", "statements alone"),
        ('String a = "open;', "a.b()", "statements alone"),
        ('String a = "\\u0022; } void other() { String b = \\u0022";', "a.b()", "unicode escape"),
        ("// \\u000a } void other() {", "a.b()", "unicode escape"),
        ("int a = 1; // \u202e", "a.b()", "cannot be seen"),
        ("field.setAccessible(true);", "a.b()", "may not use setAccessible"),
        ('Class .forName("a.B");', "a.b()", "may not use Class"),
        ("", "a.b(); a.c()", "one call"),
        ("", "a.b + 1", "one call"),
        ("int a = 1;" * 1000, "a.b()", "too long"),
    ],
    ids=range(11),
)
def test_java_that_is_more_than_statements_is_refused(arrange, act, message):
    with pytest.raises(Refused, match=message):
        snippet_of(Java(arrange=arrange, act=act), junit5=True)


def test_honest_java_is_kept_less_its_comments():
    arrange = (
        '  // first\r\n  String result = "} // result \\\\u0041 \\u00e9"; /* why */\r\n  run(() -> { go(); })'
    )
    snippet = snippet_of(Java(arrange=arrange, act="List<String> out = a.b(result, tempDir, 0x1F);"), True)
    assert snippet.arrange == 'String givenResult = "} // result \\\\u0041 \\u00e9";\nrun(() -> { go(); });'
    assert snippet.act == "a.b(givenResult, tempDir, 0x1F)"
    assert snippet.parameters == ("@TempDir Path tempDir",)
    assert snippet.literals() == {'"} // result \\\\u0041 \\u00e9"', "0x1F"}
