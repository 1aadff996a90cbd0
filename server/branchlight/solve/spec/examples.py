"""Calls that documentation spells out with their outcome: `trim(null) = null`, `f(2) returns "two"`."""

import re
from collections.abc import Iterator, Sequence

from branchlight.candidate.types import Member, simple_name
from branchlight.solve.spec.contract import Clause, Outcome, Returns, Throws
from branchlight.solve.spec.java import Names, read_java
from branchlight.solve.spec.javadoc import BREAK, QUOTED, Passage, closing, one_line
from branchlight.solve.spec.plain import fits
from branchlight.solve.spec.terms import ALWAYS, ANYTHING, Term, apply, argument, both, constant

EXCEPTION = r"(?:[a-z]\w*\.)*[A-Z]\w*(?:Exception|Error)"

_VERB = r"(?:will |should )?(?:returns?|yields?|gives?|produces?|throws?)|is|evaluates to|results in"
_LINK = re.compile(
    rf"[ \t]*;?\s*(?://\s*)?(?:(?:==?>?|-+>|[\u2192\u21d2:]|{_VERB})\s+)+"
    rf"(?:an? (?={EXCEPTION})|the\s+(?:string|value|number)\s+)?|[ \t]*;?[ \t]*(?://|=)[ \t]*"
)
_NAME = r"[A-Za-z_](?:[\w.]*\w)?"
_TOKEN = re.compile(
    rf"{QUOTED}|-?\d[\w.]*\w|-?\d|\*|(?:new )?{_NAME}(?:\[\])* ?(?=[(\[{{])|{_NAME}|(?=[\[{{])"
)
_HARMLESS_REST = re.compile(
    rf"[ \t]*(?:$|\n|//|[;.)](?!\S)|[;.)]?{BREAK}|,\s|\)[.,]|(?:and|but|while|whereas|because|since)\b"
    r"|\((?![^)]*\b(?:except|unless|if|when|only|approx\w*)\b))"
)
_CONDITIONAL = re.compile(r",?\s*(?:if|when|unless|except|provided|assuming|on|in|for|with)\b")


def examples(passage: Passage, member: Member, names: Names, stateless: bool) -> Iterator[Clause]:
    """Where there is a receiver its state is not known, so those of a `stateless` class alone are read."""
    if member.kind != "method" or not (member.static or stateless):
        return
    text, owner = passage.text, simple_name(member.owner)
    for call in re.finditer(rf"(?<![\w.(])(?:(\w+)\.)?{re.escape(member.name)} ?\(", text):
        end = closing(text, call.end() - 1)
        link = _LINK.match(text, end) if end else None
        if not end or not link or (call[1] and call[1] != owner and call[1][0].isupper()):
            continue
        stop = _value_end(text, link.end())
        if stop is None or not _HARMLESS_REST.match(text, stop) or _CONDITIONAL.match(text, stop):
            continue
        given = _arguments(text[call.end() : end - 1], member, names)
        outcome = given is not None and _outcome(text[link.end() : stop], given, member, names)
        if given is not None and outcome:
            yield example(given, outcome, one_line(text[call.start() : stop]), passage.line_at(call.start()))


def example(given: Sequence[Term], outcome: Outcome, sentence: str, line: int) -> Clause:
    parts = [
        apply("ordinary", argument(at)) if value == ANYTHING else apply("==", argument(at), value)
        for at, value in enumerate(given)
    ]
    return Clause(
        both(*parts) if parts else ALWAYS,
        outcome,
        sentence,
        line,
        "stated" if ANYTHING in given else "example",
    )


def _value_end(text: str, start: int) -> int | None:
    if not (token := _TOKEN.match(text, start)):
        return None
    opens = text[token.end() : token.end() + 1] in ("(", "[", "{")
    if opens and (token[0].startswith("new ") or not token[0].endswith(" ")):
        return closing(text, token.end())
    return start + len(token[0].rstrip())


def _split(code: str) -> list[str]:
    pieces, depth, start = [], 0, 0
    for found in re.finditer(rf"{QUOTED}|([(\[{{])|([)\]}}])|(,)", code):
        depth += bool(found[1]) - bool(found[2])
        if found[3] and not depth:
            pieces.append(code[start : found.start()])
            start = found.end()
    return [piece.strip() for piece in (*pieces, code[start:])] if code.strip() else []


def _arguments(code: str, member: Member, names: Names) -> list[Term] | None:
    """None unless each is a value that this overload takes."""
    given = [read_java(piece.replace(BREAK, " "), names) for piece in _split(code)]
    terms = [term for term in given if term and (term.op == "constant" or term == ANYTHING)]
    types = [parameter.type for parameter in member.parameters]
    if len(terms) < len(given):
        return None

    def suits(terms: Sequence[Term]) -> bool:
        return len(terms) == len(types) and all(
            term == ANYTHING or fits(term.value, type_) for term, type_ in zip(terms, types, strict=True)
        )

    if not suits(terms) and member.varargs and ANYTHING not in (rest := terms[len(types) - 1 :]):
        terms = [*terms[: len(types) - 1], constant(tuple(term.value for term in rest))]
    return terms if suits(terms) else None


def _outcome(code: str, given: Sequence[Term], member: Member, names: Names) -> Outcome | None:
    if re.fullmatch(EXCEPTION, code):
        return Throws(code)
    value = read_java(code, names)
    if value == ANYTHING:
        return Returns(argument(given.index(ANYTHING))) if given.count(ANYTHING) == 1 else None
    return Returns(value) if value and value.op == "constant" and fits(value.value, member.type) else None
