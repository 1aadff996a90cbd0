import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from branchlight.source.text import Edit, Span, Text, apply_edits

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("a\n\f\u2028é🎂", max_size=12), st.sampled_from(list(CODECS)))
def test_positions_agree_with_the_codecs(content, encoding):
    text = Text(content)
    codec, unit = CODECS[encoding]
    for offset in range(len(content) + 1):
        lines = content[:offset].split("\n")
        position = (len(lines) - 1, len(lines[-1].encode(codec)) // unit)
        assert text.position(offset, encoding) == position
        assert text.offset(*position, encoding) == offset
        units = len(content[:offset].encode("utf-16-le")) // 2
        assert (text.to_utf16(offset), text.from_utf16(units)) == (units, offset)


def test_all_three_line_ends_count():
    assert [Text("a\r\nb\rc\nd").line_of(offset) for offset in (0, 2, 3, 5, 7)] == [1, 1, 2, 3, 4]


@pytest.mark.parametrize(("line", "column", "offset"), [(0, 99, 2), (9, 0, 5), (0, 2, 1)])
def test_a_place_that_does_not_exist_is_clamped(line, column, offset):
    assert Text("a🎂\r\nb").offset(line, column, "utf-16") == offset


@pytest.mark.parametrize(("content", "newline"), [("", "\n"), ("a\r\nb\r\nc\n", "\r\n"), ("a\rb", "\r")])
def test_newline_is_the_usual_one(content, newline):
    assert Text(content).newline == newline


def test_edits_refer_to_the_original_and_insertions_keep_their_order():
    edits = [Edit(Span(2, 3), "C"), Edit(Span(1, 1), "x"), Edit(Span(1, 1), "y")]
    assert apply_edits(Text("abc"), edits) == Text("axybC")


def test_overlapping_edits_are_refused():
    with pytest.raises(ValueError, match="overlap"):
        apply_edits(Text("abc"), [Edit(Span(0, 2), ""), Edit(Span(1, 3), "")])
