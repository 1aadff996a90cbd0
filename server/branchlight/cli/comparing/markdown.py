"""`--format markdown`: one short comment for a pull request."""

from collections.abc import Iterator, Sequence

from branchlight.api.display.markup import Markdown
from branchlight.api.results import Results
from branchlight.cli.comparing.formats import by_urgency
from branchlight.pipeline import wording as coverage_wording
from branchlight.pipeline.comparing import wording
from branchlight.pipeline.comparing.results import Comparison, Row

_MOST_ITEMS = 10
_MARKUP = Markdown()


def as_markdown(comparisons: Sequence[Comparison], results: Results) -> str:
    rows = by_urgency(comparisons)
    differing = [_difference(row) for row in rows if row.verdict == "differs"]
    others = [f"- {_place(row)}: {_MARKUP.prose(_standing(row))}" for row in rows if row.verdict != "differs"]
    problems = [f"- {level.capitalize()}: {_MARKUP.prose(str(each))}" for level, each in results.problems]
    total = "The comparison is incomplete." if results.failed else ""
    blocks = [
        "### Branchlight",
        f"{total} {wording.summary(rows) if rows or not total else ''}".strip(),
        _list("Changes of behaviour", differing),
        _list("Untested branches of this change", list(_gaps(results))),
        _list("Problems", problems),
        f"<details><summary>The other changed methods</summary>\n\n{_few(others)}\n\n</details>"
        if others
        else "",
    ]
    return "\n\n".join(filter(None, blocks))


def _difference(row: Row) -> str:
    code = _MARKUP.code
    lines = [f"- {_place(row)}" + (f": {_MARKUP.prose(row.reason)}" if row.reason else "")]
    for each in row.examples:
        given = "" if each.inputs == "none" else f" with {code(each.inputs)}"
        lines += [
            f"  - {code(each.call)}{given}",
            f"    - before: {code(each.before)}",
            f"    - now: {code(each.after)}",
        ]
    return "\n".join(lines)


def _standing(row: Row) -> str:
    return row.reason if row.verdict == "unknown" and row.reason else "proved the same"


def _gaps(results: Results) -> Iterator[str]:
    for file in results.files:
        for goal in file.marks():
            said = coverage_wording.mark(file.report, goal, _MARKUP.code, _MARKUP.prose)
            yield f"- {_MARKUP.code(f'{file.path.name}:{goal.line}')}: {said}"


def _place(row: Row) -> str:
    return f"{_MARKUP.strong(_MARKUP.code(row.method))} in {_MARKUP.code(f'{row.path.name}:{row.line}')}"


def _list(title: str, items: Sequence[str]) -> str:
    return f"**{title}**\n\n{_few(items)}" if items else ""


def _few(items: Sequence[str]) -> str:
    left = len(items) - _MOST_ITEMS
    return "\n".join([*items[:_MOST_ITEMS], *[f"- and {left:,} more"] * (left > 0)])
