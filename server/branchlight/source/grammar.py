"""The tree-sitter parser, over skeletons."""

import tree_sitter_java
from tree_sitter import Language, Node, Parser, Tree

_JAVA = Language(tree_sitter_java.language())
# On a single line, a point is just an offset.
_ONE_LINE = bytes.maketrans(b"\r\n\f", b"   ")


def parse_fresh(code: bytes) -> Tree:
    return Parser(_JAVA).parse(code.translate(_ONE_LINE))


def parse_edited(code: bytes, old_code: bytes, old_tree: Tree) -> Tree:
    """Reuses what the two texts share at their start and end. `old_tree` is left as it was."""
    start = _shared_start(code, old_code)
    tail = _shared_start(code[start:][::-1], old_code[start:][::-1])
    old_end, new_end = len(old_code) - tail, len(code) - tail
    edited = old_tree.copy()
    edited.edit(start, old_end, new_end, (0, start), (0, old_end), (0, new_end))
    return Parser(_JAVA).parse(code.translate(_ONE_LINE), edited)


def child(node: Node, field: str) -> Node:
    """A part that the grammar requires."""
    found = node.child_by_field_name(field)
    assert found, f"{node.type} has no {field}"
    return found


def children(node: Node, *types: str) -> list[Node]:
    return [part for part in node.children if part.type in types]


def without_parentheses(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = node.named_children[0]
    return node


def _shared_start(a: bytes, b: bytes) -> int:
    low, high = 0, min(len(a), len(b))
    while low < high:
        middle = (low + high + 1) // 2
        if a[low:middle] == b[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low
