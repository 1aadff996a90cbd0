"""Gives an existing test another expectation: in its assertions, its comment and its name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from branchlight.candidate.nodes import Call
from branchlight.candidate.types import Member
from branchlight.project.conventions import Conventions
from branchlight.solve.spec.javadoc import QUOTED
from branchlight.solve.subject import Subject
from branchlight.source.identifiers import camel, words
from branchlight.source.masking import one_line
from branchlight.source.text import Edit, Span, Text
from branchlight.write.comment import CONTRADICTS, PINS_CRASH, Comment, Origin
from branchlight.write.english.outcome_text import OutcomeText
from branchlight.write.english.phrases import Phrase
from branchlight.write.english.words import infinitive
from branchlight.write.expect.expectation import RESULT, Check, Expectation
from branchlight.write.frameworks.styles import assertions_for
from branchlight.write.merge.testfile import GeneratedTest
from branchlight.write.render.arrange import Arrangement, Arranger
from branchlight.write.render.block import Block, Explicitness, Expression
from branchlight.write.render.layout import Line, wrap
from branchlight.write.render.method import Body
from branchlight.write.render.scope import Scope
from branchlight.write.review.readback import ParsedTest
from branchlight.write.row import plain_block

_VALUE = rf"(?:{QUOTED}|[^;\"])+?"
_THROWS = re.compile(rf"throws {_VALUE}(?=; |$)")
_INTENT = re.compile(
    rf"((?:new )?[\w$]+) (?:returns|throws|does not|sets|creates|calls|leaves|writes|updates|empties) "
    rf"(?:{QUOTED}|[^\"])+?( when .*?)?\.(?= This | It fails |$)"
)
_NOTES = re.compile(
    rf"(?<=\.) (?:{PINS_CRASH}|{CONTRADICTS}|This follows the documentation:|It fails (?:if|until) ).*"
)
"""They were shown to hold of the old expectation alone."""
_OUTCOME_IN_NAME = re.compile(
    r"(?:[Ii]s|[Bb]e|[Rr]eturns?|[Rr]edirects?|(?:[Dd]oes_?)?(?:[Nn]ot_?)?[Tt]hrows?)(?![a-z]).*?(?=_?[Ww]hen(?![a-z])|After[A-Z]|_after_|_?[Bb]y_?[Dd]efault|On[A-Z]|Case\d+$|$)"
)


@dataclass(frozen=True, slots=True)
class Restated:
    name: str
    comment: Comment
    edits: tuple[Edit, ...]


class Restater:
    """For one test. Imports that its new code needs gather in the scope."""

    def __init__(
        self,
        subject: Subject,
        conventions: Conventions,
        scope: Scope,
        test: GeneratedTest,
        parsed: ParsedTest,
        member: Member,
    ) -> None:
        assert conventions.text
        self._subject = subject
        self._conventions = conventions
        self._text = conventions.text
        self._scope = scope
        self._test = test
        self._parsed = parsed
        self._act = Call(member.type, member, None, ())
        self._margin = _margin(self._text, parsed.act.start)

    def outcome(self, expectation: Expectation) -> Restated:
        """Writes Act and Assert anew, as when a call that returned now throws.

        One that threw and still does keeps its checks on mocks.
        """
        parsed, block = self._parsed, self._block()
        arrangement = Arrangement(one_line(parsed.call), list(self._act.member.throws), {}, {}, "")
        Body(block, self._act, arrangement, expectation, self._conventions.style)
        code, kept = self._code(block.lines), expectation.thrown and parsed.interactions
        told = self._words(expectation, {})
        expected = told.full()
        if kept and (old := _THROWS.match(self._test.comment.expected)):
            code += self._conventions.newline + self._margin + self._text.slice(kept)
            expected += old.string[old.end() :]
        edits = [Edit(parsed.steps, code)]
        if parsed.throws_at is not None and (thrown := block.types.throws_clause(block.thrown)):
            edits.append(
                Edit(Span(parsed.throws_at, parsed.throws_at), f" throws {self._scope.type(thrown)}")
            )
        comment = replace(self._test.comment, expected=expected)
        return self._finished(
            self._with_intent(comment, told.brief(), expectation.crash),
            expectation.origin,
            told.brief(),
            edits,
        )

    def values(self, checks: Mapping[int, Check], origin: Origin) -> Restated:
        """Replaces those assertions alone. Each check's place has the assertion's index for its root."""
        comment, outcome, edits = self._test.comment, None, []
        comment = replace(comment, intent=_NOTES.sub("", comment.intent))
        for at, check in checks.items():
            assertion, block = self._parsed.assertions[at], self._block()
            arranger = Arranger(block)
            operand = not assertion.actual.startswith("(") or assertion.actual.startswith("((")
            arranger.variables[at] = Expression(assertion.actual, check.place.type, operand)
            block.run(assertions_for(arranger, self._conventions.style).check(check))
            edits.append(Edit(assertion.span, self._code(block.lines)))
            if assertion.actual == self._parsed.variable:
                own = replace(check, place=replace(check.place, root=RESULT))
                told = self._words(Expectation((own,), check.place.type), {})
                outcome, rest = told.brief(), re.sub(rf"^returns {_VALUE}(?=; |$)", "", comment.expected)
                comment = self._with_intent(
                    replace(comment, expected=told.full() + (rest if rest.startswith(";") else "")),
                    outcome,
                    False,
                )
            else:
                comment = self._with_statement(comment, assertion.actual, at, check)
        return self._finished(comment, origin, outcome, edits)

    def _with_statement(self, comment: Comment, actual: str, at: int, check: Check) -> Comment:
        """The comment has no casts, and names what is read from the result without the result."""
        place = re.sub(
            r"\(\([\w.<>?, \[\]]+\) ([^()]*(?:\(\)[^()]*)*)\)|^\([\w.]+\) ",
            lambda found: found[1] or "",
            actual,
        )
        place = place.removeprefix(f"{self._parsed.variable}.")
        root, dot, rest = place.partition(".")
        start = r"(?<![\w.])"
        if dot and root.isidentifier() and f"{root}." not in comment.expected and rest in comment.expected:
            place, start = rest, r"(?<!\w)"  # a variable of the Assert section
        statement = self._words(Expectation((replace(check, changed=True),)), {at: place}).full()
        old = re.compile(rf"{start}{re.escape(place)} (?:is still|is|holds) ({_VALUE})(?= and [\w\[]|; |$)")
        if not (found := old.search(comment.expected)):
            return replace(comment, expected=f"{comment.expected}; {statement}")
        new = statement.removeprefix(place).split(" ", 2)[2]
        said = rf"(?<= )(to|writes) {re.escape(found[1])}(?= when |\.( |$))"
        intent = re.sub(said, lambda verb: f"{verb[1]} {new}", comment.intent, count=1)
        return replace(
            comment,
            intent=intent,
            expected=comment.expected[: found.start()] + statement + comment.expected[found.end() :],
        )

    def _with_intent(self, comment: Comment, outcome: Phrase, crash: bool) -> Comment:
        found = _INTENT.match(comment.intent)
        actor, when = (
            (found[1], found[2] or "")
            if found
            else (self._parsed.called.replace("<init>", "The constructor"), "")
        )
        notes = [f"{PINS_CRASH}, which may be a bug."] * crash
        return replace(comment, intent=" ".join([f"{actor} {outcome.prose}{when}.", *notes]))

    def _finished(
        self, comment: Comment, origin: Origin, outcome: Phrase | None, edits: list[Edit]
    ) -> Restated:
        test, taken = self._test, self._scope.outline.methods
        comment = replace(comment, origin=origin)
        edits.append(_commented(self._text, test, comment, self._conventions))
        name = renamed(test.name, self._parsed.called, outcome.name) if outcome else test.name
        if name != test.name:
            name = next(
                each
                for n in range(1, len(taken) + 2)
                if (each := f"{name}Case{n}" if n > 1 else name) not in taken
            )
            taken.add(name)
            edits.append(Edit(test.name_span, name))
        return Restated(name, comment, tuple(edits))

    def _block(self) -> Block:
        block = Block(self._subject, self._scope, self._conventions.framework, Explicitness.NATURAL)
        for name in sorted(self._parsed.names):
            block.reserve(name)
        return block

    def _words(self, expectation: Expectation, names: Mapping[int, str]) -> OutcomeText:
        variables = {at: Expression(name, None) for at, name in names.items()}
        return OutcomeText(
            plain_block(self._subject), self._act, Arrangement("", [], variables, {}, ""), expectation
        )

    def _code(self, lines: list[Line]) -> str:
        """To stand where a statement starts."""
        indent = self._conventions.indent
        depth = len(self._margin.expandtabs(4)) // len(indent.expandtabs(4))
        wrapped = [
            each
            for line in lines
            for each in (
                wrap(Line(line.code, line.depth + depth), indent, self._conventions.width)
                if line.code
                else [""]
            )
        ]
        return self._conventions.newline.join(wrapped).lstrip()


def without_path(text: Text, test: GeneratedTest, restated: Restated, conventions: Conventions) -> Restated:
    """For a test that fails until the code is mended, as nobody knows which way it will then go."""
    comment = replace(restated.comment, path="...")
    others = (edit for edit in restated.edits if edit.span != test.comment_span)
    return Restated(restated.name, comment, (*others, _commented(text, test, comment, conventions)))


def _commented(text: Text, test: GeneratedTest, comment: Comment, conventions: Conventions) -> Edit:
    margin = _margin(text, test.comment_span.start)
    lines = comment.lines(conventions.width - len(margin.expandtabs(4)))
    lines[0] += "-" * text.slice(test.comment_span).startswith("/*-")  # it keeps a formatter out
    return Edit(test.comment_span, (conventions.newline + margin).join(lines))


def renamed(name: str, called: str, outcome: str) -> str:
    """With the new outcome in place of the old, in the name's own habit. A name that gives none is kept."""
    actor = "_?".join(words("constructor" if called == "<init>" else called))
    before = re.match(r".*_then|should(?=[A-Z_])", name) or re.match(rf"\w*?{actor}", name, re.IGNORECASE)
    if not (found := before and _OUTCOME_IN_NAME.search(name, before.end())):
        return name
    new, old_verb = words(outcome), words(found[0])[0]
    if "should" in name.lower():
        new = new[1:] if new[0] == "does" else [infinitive(new[0]), *new[1:]]
    if old_verb in ("is", "be") and new[0].startswith("return"):
        new[0] = old_verb
    spelt = "_".join(new) if name.islower() else camel(new)
    spelt = spelt[0].upper() + spelt[1:] if found[0][0].isupper() else spelt
    return name[: found.start()] + spelt + name[found.end() :]


def _margin(text: Text, offset: int) -> str:
    line = text.slice(text.line_span(text.line_of(offset)))
    return line[: len(line) - len(line.lstrip())]
