"""The statements around a branch: which block it goes into, and how that ends."""

from functools import lru_cache

from tree_sitter import Node

from branchlight.source.dialect import respell
from branchlight.source.grammar import child, parse_fresh
from branchlight.source.masking import skeleton
from branchlight.source.structure import Branch, SourceFile

_BEFORE = "class A {"
_EXITS = ("return_statement", "throw_statement")


class Blocks:
    def __init__(self, file: SourceFile) -> None:
        self._file = file

    def leaves(self, branch: Branch) -> bool:
        """It goes into an `if` that ends the method, and which has no `else`."""
        return branch.decision.kind == "catch" or self._ending(branch) in _EXITS

    def passes_check(self, branch: Branch) -> bool:
        """The other way would have thrown."""
        return any(self._ending(each) == "throw_statement" for each in _other_side(branch))

    def passes_exit(self, branch: Branch) -> bool:
        """The other way would have ended the method."""
        return any(map(self.chooses_exit, _other_side(branch)))

    def chooses_exit(self, branch: Branch) -> bool:
        """It goes into either side of an `if`, and that side ends the method."""
        block = self._entered(branch)
        return bool(block and _last_statement(block) in _EXITS)

    def code_entered(self, branch: Branch) -> str:
        """Of the side of an `if` that it goes into, or nothing."""
        return code_of(self._entered(branch), self._source(branch))

    def is_nested(self, branch: Branch) -> bool:
        """Its `if` is inside a side of another."""
        node = statement = self._statement(branch)[0]
        while node := node and node.parent:
            if node.type == "if_statement" and node.child_by_field_name("alternative") != statement:
                return True
            statement = node if node.type == "if_statement" else statement
        return False

    def goes_with(self, earlier: Branch, branch: Branch) -> bool:
        """Both parts of `a && b` hold, or neither part of `a || b`."""
        between = self._file.text.content[earlier.span.end : branch.span.start].strip("!() \t\r\n")
        holds = self._statement(earlier)[1]
        return between == ("&&" if holds else "||") and holds == self._statement(branch)[1]

    def _entered(self, branch: Branch) -> Node | None:
        statement, holds, is_last = self._statement(branch)
        side = "consequence" if holds else "alternative"
        return statement.child_by_field_name(side) if statement and is_last else None

    def _ending(self, branch: Branch) -> str | None:
        """The kind of the last statement of the `if` that it leads to, if that has no `else`."""
        statement, holds, _ = self._statement(branch)
        if not statement or not holds or statement.child_by_field_name("alternative"):
            return None
        return _last_statement(child(statement, "consequence"))

    def _statement(self, branch: Branch) -> tuple[Node | None, bool, bool]:
        """Its `if`, whether it counts for the whole condition, and whether that is then decided."""
        holds, is_last = branch.outcome == "true", True
        if branch.decision.kind != "if":
            return None, holds, is_last
        span = branch.decision.span.shifted(len(_BEFORE) - self._file.method_of(branch).span.start)
        node = parsed(self._source(branch)).descendant_for_byte_range(span.start, span.end)
        while node and node.parent and node.type != "if_statement":
            part, node = node, node.parent
            holds ^= node.type == "unary_expression"
            if node.type == "binary_expression" and part == child(node, "left"):
                is_last &= child(node, "operator").type != ("&&" if holds else "||")
        return node if node and node.type == "if_statement" else None, holds, is_last

    def _source(self, branch: Branch) -> str:
        return self._file.text.slice(self._file.method_of(branch).span)


@lru_cache(64)
def parsed(method: str) -> Node:
    return parse_fresh(respell(skeleton(f"{_BEFORE}{method}}}"))).root_node


def code_of(node: Node | None, method: str) -> str:
    """`node` is a part of `parsed(method)`."""
    return method[node.start_byte - len(_BEFORE) : node.end_byte - len(_BEFORE)] if node else ""


def _other_side(branch: Branch) -> list[Branch]:
    return (
        [each for each in branch.decision.branches if each != branch] if branch.decision.kind == "if" else []
    )


def _last_statement(body: Node) -> str | None:
    last = body.named_children[-1:] if body.type == "block" else [body]
    return last[0].type if last else None
