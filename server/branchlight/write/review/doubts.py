"""Which observed expectations most need a person's eye, and confirming one. None of this needs a JVM."""

import re
from collections.abc import Callable

from branchlight.solve.spec.java import read_java
from branchlight.solve.spec.terms import Undecided, same
from branchlight.source.structure import Method, SourceFile
from branchlight.source.text import Edit, Span, Text
from branchlight.write.comment import CONTRADICTS, PINS_CRASH, Comment
from branchlight.write.merge.testfile import GeneratedTest
from branchlight.write.review.readback import read_back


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
}
"""The gravest first. An exception that the code throws on purpose is none."""

_MEANT = {
    "the result may have overflowed": (r"overflow|wraps? around|hash", r"\bhashCode\(\)\s*\{"),
    "the result is not a finite number": (r"\bNaN\b|infinit", r"return \w+\.(NaN|\w+_INFINITY)"),
    'the text holds the word "null"': (r'"null"', r'"null"'),
    "the result is negative, and no input is": (r"negative", r"int (compare(To)?|hashCode)\(|return -\d"),
    "it returns null, and no input is null": (
        r"\bnull\b",
        r"^[^(]*@(Nullable|CheckForNull)|(return|[?:]|->)\s*null\b|orElse\(null",
    ),
}
"""What shows that the author meant such a result: in what the Javadoc says of the result, and in the code."""
_OTHER_TAG = re.compile(r"@(?:param|throws|exception)\b.*?(?=(?<!\{)@\w|\Z)", re.DOTALL)
_DENIAL = re.compile(
    r"\b(?:never|not|non|no)\b[- ]*(?:(?:be|returns?|an?)\s+)*(?:\{@\w+ |<code>)?\w+", re.IGNORECASE
)


def doubt(comment: Comment, subject: SourceFile | None = None) -> tuple[int, str | None]:
    """A rank, the lower the more doubtful, and the reason if there is a particular one."""
    name = comment.intent.removeprefix("new ").partition(" ")[0]
    methods = [method for method in subject.methods if method.name == name] if subject else []
    for rank, (reason, applies) in enumerate(_DOUBTS.items()):
        signs = _MEANT.get(reason)
        if applies(comment) and not (subject and signs and any(_means(subject, m, *signs) for m in methods)):
            return rank, reason
    return len(_DOUBTS), None


def _means(subject: SourceFile, method: Method, prose: str, code: str) -> bool:
    promised = _DENIAL.sub("", _OTHER_TAG.sub("", method.javadoc or ""))
    return bool(re.search(prose, promised, re.IGNORECASE) or re.search(code, subject.text.slice(method.span)))


def confirmation(text: Text, test: GeneratedTest) -> list[Edit]:
    """Changes one word."""
    origin = test.comment.origin
    start = text.content.rindex(f"({origin})", test.comment_span.start, test.comment_span.end) + 1
    return [Edit(Span(start, start + len(origin)), "confirmed")] * (origin != "confirmed")


def edited_value(text: Text, test: GeneratedTest) -> str | None:
    """The result that the assertion expects, if someone has changed it and left the comment as it was."""
    parsed = read_back(text, test, actual_first="org.testng" in text.content)
    said = re.fullmatch(r"returns (.+)", test.comment.expected)
    own = [each for each in parsed.assertions if each.actual == parsed.variable] if parsed else []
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
