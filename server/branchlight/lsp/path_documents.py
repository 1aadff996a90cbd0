"""Decision tables and paths as Markdown documents."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from branchlight.api.display.markup import Markdown

Json = dict[str, Any]

_MARKUP = Markdown()
_code, _prose = _MARKUP.code, _MARKUP.prose


def table_document(file_name: str, table: Json) -> str:
    blocks = [_title("Decision table", file_name, table)]
    header = [f"{_code(each['condition'])} (line {each['line']})" for each in table["decisions"]]
    rows = [
        [
            str(number),
            *(_prose(cell) if cell else "-" for cell in row["cells"]),
            _call(row),
            _code(row["outcome"]),
            "no" if row["missed"] else "yes",
        ]
        for number, row in enumerate(table["rows"], 1)
    ]
    if rows:
        blocks.append(_grid(["Row", *header, "Inputs", "Then", "Tested"], rows))
        blocks.append(
            "A dash: the decision is not evaluated. *Then* is what the call did on the JVM, right or wrong."
            " *Tested*: your tests take each of the row's branches."
        )
    if table["gaps"]:
        conditions = {each["label"]: each for each in table["decisions"]}
        gaps = [
            [_branch(conditions, gap["branch"]), gap["verdict"], _prose(gap["reason"])]
            for gap in table["gaps"]
        ]
        blocks += ["## Without a row", _grid(["Branch", "Verdict", "Why"], gaps)]
    return "\n\n".join(blocks) + "\n"


def paths_document(file_name: str, paths: Json, notes: Sequence[str]) -> str:
    rows = [
        [
            _code(each["path"]),
            each["verdict"],
            _call(each) if each["inputs"] else "",
            _prose(each["reason"]) if each["reason"] else _code(each["outcome"]),
        ]
        for each in paths["paths"]
    ]
    decisions = [
        [
            each["label"],
            _code(each["condition"]),
            ", ".join(
                word if word == says else f"{word} ({_code(says)})" for word, says in each["outcomes"].items()
            ),
        ]
        for each in paths["decisions"]
    ]
    blocks = [
        _title("Paths", file_name, paths),
        _grid(["Path", "Verdict", "Inputs", "Then, or why"], rows),
        *notes,
    ]
    if decisions:
        blocks += ["## Decisions", _grid(["Label", "Decision", "Outcomes"], decisions)]
    return "\n\n".join(blocks) + "\n"


def _title(kind: str, file_name: str, report: Json) -> str:
    return f"# {kind} of {_code(report['method'])}\n\n{_code(file_name)}, line {report['line']}"


def _call(row: Json) -> str:
    return _code(row["inputs"]) + (f" (to {_code(row['through'])})" if row["through"] else "")


def _branch(decisions: dict[str, Json], step: str | None) -> str:
    if not step:
        return "The method"
    label, _, word = step.partition(":")
    decision = decisions[label]
    return f"{_code(decision['condition'])} (line {decision['line']}): {_prose(decision['outcomes'][word])}"


def _grid(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A bar ends a cell even within code, unless a backslash stands before it. Prose has that already."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(_cell, line)) + " |" for line in lines)


def _cell(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", text)
