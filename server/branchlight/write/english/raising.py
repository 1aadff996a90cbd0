"""Where an exception came from, by its stack. The last condition that the call passed need not be why."""

import re
from dataclasses import dataclass

from branchlight.jvm.outcome import Site, Thrown
from branchlight.source.masking import one_line, skeleton
from branchlight.source.structure import Method, SourceFile
from branchlight.write.english.phrases import Phrase, plain, say_condition

_GIVES_UP = re.compile(r"throw\b|(\w+\.)*_?(report|throw|raise|fail|\w*[eE]rror\()")
"""A statement that is there to throw."""
_DEMANDS = {
    "notNull|requireNonNull|checkNotNull|nonNull|checkArgumentNotNull": "is null",
    "hasText|notBlank": "is blank",
    "notEmpty|hasLength": "is empty",
}
_HOLDS = re.compile("isTrue|state|checkArgument|checkState|validState|isFalse")
_LOOKUP = re.compile(r"\.((?:find|load|look[uU]p|fetch|get)\w*)\((?!\)).*\.orElseThrow\(")


@dataclass(frozen=True, slots=True)
class Raising:
    """The innermost place in the file that decided anything."""

    method: Method
    statement: str
    is_own: bool
    """The statement is there to throw, so the decisions that led to it are the cause."""
    callee: Site | None
    """What the statement had called, if that threw."""

    @property
    def demand(self) -> tuple[str, Phrase] | None:
        """The first argument of a check such as `Assert.notNull`, and what was wrong with it."""
        if lookup := _LOOKUP.search(self.statement) if not self.callee else None:
            return "", plain(f"{lookup[1]} finds nothing")
        name = self.callee.method if self.callee else ""
        if not (given := _first_argument(self.statement, name)):
            return None
        said = say_condition(given, name == "isFalse") if _HOLDS.fullmatch(name) else None
        for names, fault in _DEMANDS.items():
            if re.fullmatch(names, name) and (subject := say_condition(f"{given} == null", True)):
                said = Phrase(
                    *(each.removesuffix("is null") + fault for each in (subject.prose, subject.name))
                )
        return (given, said) if said else None

    @property
    def failure(self) -> Phrase | None:
        """`Integer.parseInt fails`"""
        if not self.callee or "$" in self.callee.method or self.callee.method == "<clinit>":
            return None
        owner = re.split(r"[.$]", self.callee.owner)[-1]
        name = owner if self.callee.method == "<init>" else self.callee.method
        if not re.search(rf"\b{re.escape(name)}\s*[(<]", self.statement):
            return None
        if self.callee.method == "<init>":
            return Phrase(f"the {owner} cannot be made", f"{owner} is invalid")
        return Phrase(f"{owner}.{name} fails", f"{name} fails")


def raising_of(file: SourceFile, thrown: Thrown, deciding: set[str]) -> Raising | None:
    """`deciding` has the keys of the methods in which the call took a branch."""
    owners = {name.partition("$")[0] for method in file.methods if (name := file.binary_name(method))}
    found = None
    for callee, frame in zip((None, *thrown.frames), thrown.frames, strict=False):
        if frame.owner.partition("$")[0] not in owners or not (at := _statement_at(file, frame.line)):
            continue
        method, statement = at
        # A helper that does nothing but throw leaves the reason with its caller.
        gives_up = bool(found or (_GIVES_UP.match(statement) and (thrown.deliberate or not callee)))
        found = Raising(method, statement, gives_up and thrown.deliberate, callee)
        if not found.is_own or method.key in deciding:
            break
    return found


def _statement_at(file: SourceFile, line: int) -> tuple[Method, str] | None:
    if not 0 < line <= file.text.line_count:
        return None
    span = file.text.line_span(line)
    for method in reversed(file.methods):
        start = method.span.start
        if start < span.end and span.start < method.span.end:
            parts = [
                one_line(file.text.content[start + node.start : start + node.end])
                for node in method.cfg.nodes
                if node.kind in ("statement", "decision")
                and start + node.start < span.end
                and span.start < start + node.end
            ]
            # `if (a) throw b;` has two on its line.
            return method, next(filter(_GIVES_UP.match, parts), " ".join(dict.fromkeys(parts)))
    return None


def _first_argument(statement: str, method: str) -> str | None:
    code = skeleton(statement).decode()
    if not method or not (call := re.search(rf"\b{re.escape(method)}\s*\(", code)):
        return None
    depth = 0
    for at in range(call.end(), len(code)):
        if not depth and code[at] in ",)":
            return statement[call.end() : at].strip()
        depth += (code[at] in "({") - (code[at] in ")}")
    return None
