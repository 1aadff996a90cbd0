"""The signs that a failing test has caught a fault, and not just a changed value. Each is a clause."""

import re
from collections.abc import Callable, Sequence

from branchlight.candidate.types import simple_name
from branchlight.solve.findings import CRASHES
from branchlight.source.structure import SourceFile
from branchlight.write.merge.testfile import GeneratedTest
from branchlight.write.review.acts import Act
from branchlight.write.review.actual_values import ActualValues
from branchlight.write.review.readback import TableLine

Departure = Callable[[GeneratedTest, Act, str | None], str | None]
"""How a run has left the test's path or, given a row's comment, that row's. None if it has not."""


def regression(
    file: SourceFile, test: GeneratedTest, seen: ActualValues, act: Act, departure: Departure
) -> str | None:
    if seen.thrown:
        name = simple_name(seen.thrown.type.name)
        expected = re.match(rf"throws (\w+\.)*{re.escape(name)}\b", test.comment.expected)
        if not (_makes(file, act.thrown_at, name) or (expected and seen.thrown.type.name not in CRASHES)):
            return f"it now crashes with {name}"
    how = departure(test, act, None)
    return how and f"it has left its @Path ({how})"


def table_regression(
    test: GeneratedTest,
    table: Sequence[TableLine],
    actual_values: Sequence[ActualValues],
    acts: Sequence[Act],
    departure: Departure,
) -> str | None:
    for row, seen, act in zip(table, actual_values, acts, strict=False):
        value = seen.values.get(0)
        if not (value and value.failed):
            continue
        if how := row.reason and departure(test, act, row.reason):
            return f"a row has left its path ({how})"
    return None


def _makes(file: SourceFile, line: int | None, exception: str) -> bool:
    """Whether a statement on the line creates the exception, as one that throws on purpose does."""
    if line is None:
        return False
    creation, text = re.compile(rf"\bnew\s+(\w+\.)*{re.escape(exception)}\b"), file.text
    statements = (
        site.span.shifted(method.span.start) for method in file.methods for site in method.sites.statements
    )
    on_line = [span for span in statements if text.line_of(span.start) <= line <= text.line_of(span.end)]
    innermost = (
        span for span in on_line if not any(span.encloses(other) for other in on_line if other != span)
    )
    return any(creation.search(text.slice(span)) for span in innermost)
