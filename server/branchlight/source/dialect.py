"""Respells valid Java that tree-sitter-java rejects, in a skeleton, keeping its length and control flow."""

import re

_NAME = rb"[\w$]+(?:\s*\.\s*[\w$]+)*"
_ANNOTATION = rb"@\s*" + _NAME + rb"(?:\s*\([^()]*\))?"

_MODULE_IMPORT = re.compile(rb"\bimport\s+(module)\s+[\w$]")
_ANNOTATED_VARARGS = re.compile(rb"((?:" + _ANNOTATION + rb"\s*)+)\.\.\.")
_LATE_CONSTRUCTOR_CALL = re.compile(rb"[;}]\s*(?:[\w$.]+\.\s*)?(this|super)\s*\(")
_PATTERN_START = re.compile(rb"\b(?:case|instanceof)\b")
_PATTERN_TOKEN = re.compile(rb"\s*(" + _ANNOTATION + rb"|" + _NAME + rb"|->|\S)")


def respell(skeleton: bytes) -> bytes:
    code = bytearray(skeleton)
    for pattern in (_MODULE_IMPORT, _ANNOTATED_VARARGS):
        for found in pattern.finditer(skeleton):
            blank(code, *found.span(1))
    for found in _LATE_CONSTRUCTOR_CALL.finditer(skeleton):
        code[found.start(1)] = ord("_")  # now an ordinary call
    for found in _PATTERN_START.finditer(skeleton):
        _respell_patterns(skeleton, code, found.end(), in_case=found[0] == b"case")
    return bytes(code)


def blank(code: bytearray, start: int, end: int) -> None:
    """Line ends stay, since repairs go by the layout."""
    code[start:end] = re.sub(rb"[^\r\n]", b" ", code[start:end])


def _respell_patterns(skeleton: bytes, code: bytearray, at: int, in_case: bool) -> None:
    """Drops qualifiers and modifiers from patterns, and all of a label's patterns but the first."""
    depth = 0
    is_pattern = after_type = False
    others = None
    names = []
    while found := _PATTERN_TOKEN.match(skeleton, at):
        token = found[1]
        if token == b"final" or token.startswith(b"@"):
            blank(code, *found.span(1))
        elif token == b"when" and after_type and not depth:
            break
        elif re.match(rb"[\w$]", token):
            is_pattern |= after_type and not depth
            after_type = True
            names.append(found.span(1))
        elif token == b"<" or (token == b"(" and after_type):
            is_pattern |= token == b"("
            depth += 1
            after_type = False
        elif token in b")>" and depth:
            depth -= 1
            after_type = True
        elif token == b"," and (depth or in_case):
            if not depth and others is None:
                others = found.start(1)
            after_type = False
        elif not (token in b"[]" or (depth and token in b"?.")):
            break
        at = found.end()
    if is_pattern and not depth:
        for start, end in names:
            if b"." in skeleton[start:end]:
                code[start:end] = b"_" * (end - start)
        if others is not None:
            blank(code, others, at)
