"""The arms of a switch."""

from dataclasses import dataclass

from tree_sitter import Node

from branchlight.source.grammar import children, without_parentheses
from branchlight.source.masking import one_line
from branchlight.source.text import Span


@dataclass(frozen=True)
class Arm:
    """Labels that lead to the same statement are one arm."""

    outcome: str
    labels: Span
    guard: Node | None
    has_arrow: bool
    body: Span
    """What follows the arrow, or the empty place after the last colon."""
    statements: list[Node]


def arms_of(block: Node, content: str) -> list[Arm]:
    arms = []
    labels: list[Span] = []
    groups = block.named_children
    for group in groups:
        parts = group.children
        last = max(place for place, part in enumerate(parts) if part.type == "switch_label")
        guard = None
        for place in range(0, last + 1, 2):
            guards = children(parts[place], "guard")
            guard = guards[0].named_children[0] if guards else None
            # Up to the next token, since the parser may have seen only the first of several patterns.
            start, end = parts[place].start_byte, (guards[0] if guards else parts[place + 1]).start_byte
            labels.append(Span(start, start + len(content[start:end].rstrip())))
        statements = [part for part in parts[last + 2 :] if part.is_named]
        if not statements and not guard and group != groups[-1]:
            continue
        has_arrow = group.type == "switch_rule"
        start = parts[-1].start_byte if has_arrow else parts[last + 1].end_byte
        arms.append(
            Arm(
                _outcome([one_line(content[label.start : label.end]) for label in labels]),
                Span(labels[0].start, labels[-1].end),
                None if guard and without_parentheses(guard).type == "true" else guard,
                has_arrow,
                Span(start, group.end_byte if has_arrow else start),
                statements,
            )
        )
        labels = []
    return arms


def is_exhaustive(block: Node) -> bool:
    """Whether a switch statement has a default, or is of the kind that javac makes cover every value."""
    return any(
        part.type in ("default", "pattern", "null_literal")
        for group in block.named_children
        for label in children(group, "switch_label")
        for part in label.children
    )


def _outcome(labels: list[str]) -> str:
    cases = [label.removeprefix("case").strip() for label in labels if label != "default"]
    if not cases:
        return "default"
    return "case " + ", ".join(cases + ["default"] * (len(cases) < len(labels)))
