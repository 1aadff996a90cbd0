"""A real Markdown parser finds only text in what the user wrote."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from branchlight.api.display.markup import Markdown

PIECES = [*"`*_[]()<>!&#~|\\-+.:$ a\n", "http://x.y", "&lt;", "<b>", "](command:x)"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip)


def inline_tokens(markdown: str):
    blocks = MarkdownIt("commonmark").enable("strikethrough").parse(f"x {markdown} x")
    assert [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"]
    return blocks[1].children


@settings(derandomize=True, deadline=None, database=None)
@given(TEXTS)
@example("a `` b")
def test_code_stays_one_code_span(source):
    _, span, _ = inline_tokens(Markdown().code(source))
    assert (span.type, span.content.split()) == ("code_inline", source.split())


@settings(derandomize=True, deadline=None, database=None)
@given(TEXTS)
@example("`a``b`*c*")
def test_prose_holds_no_markup_but_code(text):
    tokens = inline_tokens(Markdown().prose(text))
    assert {token.type for token in tokens} <= {"text", "code_inline"}
    shown = "".join(token.content for token in tokens)
    assert "".join(shown.replace("`", "").split()) == "".join(f"x{text}x".replace("`", "").split())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('`s.equals("a`b`c")` is true', ['s.equals("a`b`c")', " is true"]),
        ("`c == '`'` or `d == '\"'`", ["c == '`'", " or ", "d == '\"'"]),
        ('`f("\\"`", " ` ")` runs', ['f("\\"`", " ` ")', " runs"]),
        ('it throws "a `b` c"', ['it throws "a `b` c"']),
        ("expected: <a`b`c>", ["expected: <a`b`c>"]),
    ],
)
def test_a_backtick_of_the_users_is_kept(text, shown):
    pieces = [token.content for token in inline_tokens(Markdown().prose(text))]
    pieces[0] = pieces[0].removeprefix("x ")
    pieces[-1] = pieces[-1].removesuffix(" x")
    assert list(filter(None, pieces)) == shown
