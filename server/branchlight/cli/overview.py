"""What `coverage` prints in place of a list of gaps that is too long to read."""

import re
from collections.abc import Iterator, Sequence

from branchlight.api.display.untested import Untested, untested
from branchlight.api.results import FileResult, Piece
from branchlight.api.targets import shown
from branchlight.pipeline import wording
from branchlight.source.masking import one_line
from branchlight.source.structure import Method

_MOST_LINES = 60
"""A list of more files and gaps than this gives way to the overview."""
_SHOWN = 10
_ACCESSOR = re.compile(r"\{ ?(return (this\.)?\w+;|(this\.)?\w+ ?= ?\w+;( ?return this;)?) ?\}$")


def is_long(files: Sequence[FileResult]) -> bool:
    return len(files) > 1 and sum(1 + len(file.marks()) for file in files) > _MOST_LINES


def overview(files: Sequence[FileResult]) -> Iterator[list[Piece]]:
    """The pieces of each line: the methods most worth a test, the rest in numbers, and what to run next."""
    gaps = [(file, each) for file in files for each in untested(file.report, file.goals)]
    logic = [(file, each) for file, each in gaps if not _is_accessor(file, each.method)]
    logic.sort(key=lambda pair: -pair[1].value)
    lacking = len({file for file, _ in gaps})
    yield [f"Of {wording.count(len(files), 'file')}, {lacking} {'has' if lacking == 1 else 'have'} gaps."]
    if not gaps:
        return
    if logic:
        yield []
        yield [("Most worth a test:", "bold")]
    for file, each in logic[:_SHOWN]:
        yield [f"  {shown(file.path)}:{each.method.line}"]
        yield ["    ", (_what_is_missed(file, each), "yellow")]
    rest = {"method with a gap": len(logic[_SHOWN:]), "getter or setter": len(gaps) - len(logic)}
    plurals = {"method with a gap": "methods with gaps", "getter or setter": "getters and setters"}
    yield []
    if left := [f"{n} {noun if n == 1 else plurals[noun]}" for noun, n in rest.items() if n]:
        yield [f"Not shown: {', and '.join(left)}. Name a file to list all its gaps, or use --format html."]
    target = shown((logic or gaps)[0][0].path)
    quoted = target if re.fullmatch(r"[\w./\\:-]+", target) else f'"{target}"'
    yield ["Next: ", (f"branchlight generate {quoted}", "bold")]


def _what_is_missed(file: FileResult, each: Untested) -> str:
    report, method = file.report, each.method
    if report.states[method] == "missed":
        branches = f" ({wording.count(each.branches, 'branch')})" if each.branches else ""
        return wording.gap(report, method) + branches
    first = f", such as: {wording.gap(report, each.gaps[0].branch)}" if each.gaps else ""
    return f"Tests miss {wording.count(each.branches, 'branch')} of {wording.method_name(method)}{first}"


def _is_accessor(file: FileResult, method: Method) -> bool:
    """It only reads or writes one field."""
    code = one_line(file.report.source.text.slice(method.span))
    return method.kind == "method" and not method.branches and bool(_ACCESSOR.search(code))
