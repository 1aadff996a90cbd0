"""Which observed expectations most need a person's eye, and confirming one. None of this needs a JVM."""

import re
from collections.abc import Callable

from branchlight.solve.spec.java import read_java
from branchlight.solve.spec.terms import Undecided, same
from branchlight.source.text import Edit, Span, Text
from branchlight.write.comment import CONTRADICTS, PINS_CRASH, Comment
from branchlight.write.readback import read_back
from branchlight.write.testfile import GeneratedTest


def _expects(pattern: str) -> Callable[[Comment], object]:
    return lambda comment: re.search(pattern, comment.expected)


def _may_overflow(comment: Comment) -> object:
    extreme = re.search(r"M(AX|IN)_VALUE|\d(_\d{3}){3}", comment.inputs)
    return extreme and re.search(r"(returns|is) (-?\d[\d_]{4}|-\d|\w+\.M(AX|IN)_VALUE)", comment.expected)


def _turns_negative(comment: Comment) -> object:
    return (
        re.match(r"returns -(?!1L?$)\d", comment.expected)
        and re.search(r"= \d", comment.inputs)
        and "-" not in comment.inputs
    )


_DOUBTS: dict[str, Callable[[Comment], object]] = {
    "it contradicts the documentation": lambda comment: CONTRADICTS in comment.intent,
    "it pins an undocumented crash": lambda comment: PINS_CRASH in comment.intent,
    "the result may have overflowed": _may_overflow,
    "the result is not a finite number": lambda comment: (
        not re.search("NaN|INFINITY", comment.inputs) and re.search(r"\.(NaN|\w+_INFINITY)", comment.expected)
    ),
    'the text holds the word "null"': _expects(r'^(returns|.* is) "[^"]*\bnull\b(?<! be null)'),
    "the result is negative, and no input is": _turns_negative,
    "it returns null, and no input is null": lambda comment: (
        comment.expected == "returns null" and "null" not in comment.inputs
    ),
    "the result shows a rounding error": _expects(r"\.\d*(0{7}|9{7})\d"),
    "it shows only that the call does not throw": _expects("^does not throw$"),
    "it expects an exception that is not documented for this input": _expects("^throws "),
}
"""The gravest first."""


def doubt(comment: Comment) -> tuple[int, str | None]:
    """A rank, the lower the more doubtful, and the reason if there is a particular one."""
    found = ((rank, reason) for rank, (reason, applies) in enumerate(_DOUBTS.items()) if applies(comment))
    return next(found, (len(_DOUBTS), None))


def confirmation(text: Text, test: GeneratedTest) -> list[Edit]:
    """Changes one word."""
    origin = test.comment.origin
    start = text.content.rindex(f"({origin})", test.comment_span.start, test.comment_span.end) + 1
    return [Edit(Span(start, start + len(origin)), "confirmed")] * (origin != "confirmed")


def edited_value(text: Text, test: GeneratedTest) -> str | None:
    """The result that the assertion expects, if someone has changed it and left the comment as it was."""
    anatomy = read_back(text, test, actual_first="org.testng" in text.content)
    said = re.fullmatch(r"returns (.+)", test.comment.expected)
    own = [each for each in anatomy.assertions if each.actual == anatomy.variable] if anatomy else []
    code = own[0].expected if own else None
    before, now = said and read_java(said[1]), code and read_java(code)
    if (
        not before
        or not now
        or before.op != "constant"
        or now.op != "constant"
        or "..." in test.comment.expected
    ):
        return None
    try:
        return None if same(before.value, now.value) else code
    except Undecided:
        return None
