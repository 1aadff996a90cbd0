"""An expectation in English: in full for @State, and in short for @Intent and the test's name."""

import math
import re
from collections.abc import Mapping

from branchlight.candidate.nodes import (
    Answer,
    Call,
    ClassLiteral,
    Constant,
    Items,
    Literal,
    Same,
    Throw,
    Value,
)
from branchlight.candidate.tree import has_mocks, stubs_of, walk
from branchlight.candidate.types import STRING, JType
from branchlight.jvm.outcome import FIRST_SINK
from branchlight.source.identifiers import words
from branchlight.write.english.inputs import with_short_texts
from branchlight.write.english.phrases import Phrase, plain, say_value
from branchlight.write.english.words import is_verb, plural, third_person, with_article
from branchlight.write.expect.commands import changes_something
from branchlight.write.expect.expectation import (
    RESULT,
    YIELDED,
    Called,
    Check,
    Expectation,
    Place,
    is_blank,
)
from branchlight.write.render.arrange import RECEIVER, Arrangement, Arranger, received_by
from branchlight.write.render.block import Block, Expression
from branchlight.write.render.containers import as_text
from branchlight.write.render.layout import flat

_LONGEST_VALUE = 80
_LONGEST_IN_INTENT = 32
_STATUS = re.compile(r"status( code)?|state|type|kind|outcome|decision|verdict")
_ERROR = Literal(STRING, "error")
_OUTPUT = re.compile(r"(?i)\w*(out|writer|buf|buffer|sb|builder|accum|appendable)")
_VIEW = re.compile(r"([a-z]+/)+[a-z][A-Za-z]+")
_SPELT = re.compile(
    r"[a-z]{3,12}(?:([A-Z][a-z]{1,12}){1,5}|([-_][a-z]{2,8}){1,3})$|"
    r"[A-Za-z]{3,12}( [A-Za-z]{1,12})?(?![A-Za-z])|[1-9]\d{0,3}$"
)
LINE_ENDS = '.replace(System.lineSeparator(), "\\n")'
"""Makes a text the same on every platform. Words about the text leave it out."""


def simple_name(type_: JType) -> str:
    return re.split(r"[.$]", type_.name)[-1] + "[]" * type_.dimensions


class OutcomeText:
    def __init__(self, block: Block, act: Call, arrangement: Arrangement, expectation: Expectation) -> None:
        self._arranger = Arranger(block)
        self._arranger.variables = arrangement.variables | {RESULT: Expression("the result", None)}
        self._act = act
        self._is_service = has_mocks(act)
        self._names: Mapping[int, str] = {YIELDED: "items"} | {
            at: each.code for at, each in arrangement.variables.items()
        }
        self._stubs = arrangement.stubs
        self._expectation = expectation
        checks = expectation.checks
        self._of_result = [each for each in checks if isinstance(each, Check) and each.place.root == RESULT]
        self._items = [each for each in checks if isinstance(each, Check) and each.place.root == YIELDED]
        self._effects = [each for each in checks if each not in self._of_result + self._items]

    def full(self) -> str:
        expectation = self._expectation
        if expectation.thrown:
            details = " and".join(
                f" {each.place.about} {self._value(each.value)}" for each in self._of_result
            )
            throws = f"throws {simple_name(expectation.thrown)}{details and f' with{details}'}"
            return "; ".join([throws, *map(self._effect, self._effects)])
        parts = [self._effect(check) for check in self._effects]
        if self._of_result:
            inner = [self._statement(check) for check in self._of_result if _moves(check.place)]
            where = f" where {' and '.join(inner)}" if inner else ""
            verb = "creates" if self._act.member.kind == "constructor" else "returns"
            parts.insert(0, f"{verb} {self._result(_LONGEST_VALUE).prose}{where}")
        if self._items:
            inner = [self._statement(check) for check in self._items if _moves(check.place)]
            where = f" where {' and '.join(inner)}" if inner else ""
            parts.insert(0, self._yields(_LONGEST_VALUE).prose + where)
        return "; ".join(parts) or "does not throw"

    def brief(self) -> Phrase:
        expectation = self._expectation
        if expectation.thrown:
            name = simple_name(expectation.thrown)
            telling = not expectation.thrown.name.startswith("java") and name.removesuffix("Exception")
            telling = name if telling and len(words(telling)) == 1 else telling
            return Phrase(f"throws {name}", f"throws {telling or ''}".strip())
        if self._items:
            return self._yields(_LONGEST_IN_INTENT)
        first = self._of_result[0] if self._of_result else None
        if first and self._act.member.kind == "constructor":
            return self._sets(first)
        fluent = first and first.value == Same(first.place.type, RECEIVER)
        if first and not (fluent and self._effects):
            said = plain("returns") + self._result(_LONGEST_IN_INTENT)
            if source := self._source(first):
                kind = (
                    "returns result"
                    if isinstance(first.value, Literal) and not _moves(first.place)
                    else said.name
                )
                name = kind if words(kind)[1:] == words(source.name) else f"{kind} from {source.name}"
                said = Phrase(f"returns what {source.prose} gives", name)
            if status := self._status(first):
                return Phrase(said.prose, status)
            return self._focused(said, first) or Phrase(said.prose, self._deed(first) or said.name)
        if not self._effects:
            return Phrase("does not throw", "does not throw")
        focus = expectation.focus
        done = [each for each in self._effects if (each.times if isinstance(each, Called) else each.changed)]
        if focus and focus in (done or self._effects):
            return self._does(focus)
        changing = [each for each in done if isinstance(each, Called) and changes_something(each.method)]
        return self._does([*changing, *self._effects][0])

    def _focused(self, returns: Phrase, result: Check) -> Phrase | None:
        """What the test's condition changes, where that is not the result as a whole."""
        focus = self._expectation.focus
        if focus and focus in self._effects:
            if not self._stubs and not self._is_service:
                return None
            blank = not _moves(result.place) and is_blank(result)
            says_more = blank or (_moves(result.place) and result.claim in ("null", "instance"))
            if isinstance(focus, Called) and (self._fails(focus) or (says_more and not focus.times)):
                return None
            if isinstance(focus, Check) and result.place.type == STRING and not blank:
                return None
            does = self._does(focus)
            return Phrase(f"{returns.prose} and {does.prose}", does.name)
        if not isinstance(focus, Check) or focus not in self._of_result:
            return None
        about = re.sub(r" ?\b(size|length)$", "", focus.place.about.strip())
        if not about or focus.place.internal or ".toString()" in focus.place.route:
            return None
        if isinstance(focus.value, Literal) and isinstance(focus.value.value, bool):
            if about.startswith("has "):
                held = f"{'with' if focus.value.value else 'without'} {about.removeprefix('has ')}"
                return returns + held
            about = about if focus.value.value else f"not {about}"
            return Phrase(f"{returns.prose} that is {about}", f"{returns.name} {about}")
        lacks = is_blank(focus) or focus.claim == "absent"
        value = self._value(focus.value) if focus.claim == "equals" and not lacks else ""
        is_short = about == focus.place.about.strip() and re.fullmatch(r"\d{1,3}", value)
        held = f"no {about}" if lacks else f"{about} {value}" if is_short else about
        return Phrase(f"{returns.prose} with {held}", f"returns {held}")

    def _does(self, effect: Check | Called) -> Phrase:
        if isinstance(effect, Called):
            verb, method = "calls" if effect.times else "does not call", effect.method.name
            if effect.untouched:
                mock = self._stubs[effect.stub].code
                return Phrase(f"does not call {mock}", f"skips {mock}")
            return Phrase(f"{verb} {self._stubs[effect.stub].code}.{method}", self._command(effect))
        for at in range(len(self._act.arguments)):
            if effect.place.root == received_by(at):
                return plain(f"{'calls' if effect.changed else 'does not call'} {self._names[at]}")
        if effect.changed:
            return self._sets(effect)
        if isinstance(effect.value, Literal) and isinstance(effect.value.value, bool):
            return plain(f"leaves it {'not ' * (not effect.value.value)}{self._about(effect.place)}")
        return plain(f"leaves {self._about(effect.place)} unchanged")

    def _source(self, result: Check) -> Phrase | None:
        """The mock whose only answer the method hands on, where its type alone would say nothing."""
        answers = [(at, each) for at, stub in enumerate(stubs_of(self._act)) for each in stub.answers]
        found = (self._handed_on(result, at, each) for at, each in answers if isinstance(each, Answer))
        return next(filter(None, found), None)

    def _handed_on(self, result: Check, at: int, answer: Answer) -> Phrase | None:
        if at not in self._stubs or answer.method.type.primitive != self._act.result_type.primitive:
            return None
        equal = False
        if isinstance(result.value, Items) and isinstance(answer.value, Items):
            held = any(isinstance(each, Same) for each in result.value.items)
            equal = len(result.value.items) == len(answer.value.items)
            equal = equal and (held or self._value(result.value) == self._value(answer.value))
        is_count = isinstance(result.value, Literal) and result.value.type.primitive in ("int", "long")
        equal = (equal or (is_count and result.value == answer.value)) and not _moves(result.place)
        mock = self._stubs[at].code
        return Phrase(f"{mock}.{answer.method.name}", mock) if equal else None

    def _status(self, result: Check) -> str | None:
        """It names a test better than the value returned does."""
        if isinstance(result.value, Literal) and str(result.value.value).startswith("redirect:"):
            return "redirects"
        for check in self._effects:  # a view is told its status through the model
            given = walk(check.value) if isinstance(check, Check) and check.value and check.changed else ()
            for part in given:
                if isinstance(part, Constant) and simple_name(part.type) == "HttpStatus":
                    return f"returns {part.field.name}"
            entries = check.value.items if isinstance(check, Check) and isinstance(check.value, Items) else ()
            for key, error in zip(entries[::2], entries[1::2], strict=False):
                if key == _ERROR and isinstance(error, Literal) and _SPELT.fullmatch(str(error.value)):
                    return f"reports {error.value}"
        for check in self._of_result:
            if (
                isinstance(check.value, Constant)
                and _STATUS.fullmatch(check.place.about.strip())
                and self._is_chosen(check.value)
            ):
                return f"returns {check.value.field.name}"
        return None

    def _is_chosen(self, status: Constant) -> bool:
        """It is no default that the object came with."""
        return "HttpStatus" in status.type.name or self._arranger.block.mentions(status.field.name)

    def _deed(self, result: Check) -> str | None:
        """The last command given, where the result says little."""
        commands = [each for each in self._effects if isinstance(each, Called) and each.times]
        commands = [each for each in commands if not self._fails(each)]
        is_dull = bool(_moves(result.place)) or result.claim in ("same", "not null", "instance")
        told = self._command(commands[-1]) if commands and is_dull else "calls"
        return None if told.startswith(("calls", "delegates")) else told

    def _fails(self, called: Called) -> bool:
        return any(
            isinstance(part, Throw) and part.method.name == called.method.name for part in walk(self._act)
        )

    def _command(self, called: Called) -> str:
        """`owners.save(owner)` "saves owner"."""
        verb, *rest = words(called.method.name) or [""]
        does = third_person(verb) if is_verb(verb) else None
        if not does or verb == "do" or words(self._act.member.name) == [verb, *rest]:
            target = self._stubs[called.stub].code if does else called.method.name
            if called.times and self._act.member.name == called.method.name:
                return f"delegates to {self._stubs[called.stub].code}"
            return f"{'calls' if called.times else 'does not call'} {target}"
        given = called.arguments[0] if len(called.arguments) == 1 else None
        if not rest and isinstance(given, Same) and given.index in self._names:
            rest = [self._names[given.index]]
        elif not rest and called.captures and not called.captures[0].type.name.startswith("java."):
            rest = [simple_name(called.captures[0].type)]
        return " ".join([does if called.times else f"does not {verb}", *rest])

    def _yields(self, limit: int) -> Phrase:
        check, type_ = self._items[0], self._expectation.result
        if type_ and not type_.name.startswith("java.") and not type_.name.endswith(("Iterator", "Iterable")):
            verb, kind = (
                "creates" if self._act.member.kind == "constructor" else "returns",
                simple_name(type_),
            )
            if check.claim == "empty" and not _moves(check.place):
                return Phrase(f"{verb} an empty {kind}", f"{verb} empty {kind}")
            listed = "" if _moves(check.place) else self._value(check.value)
            held = listed if 0 < len(listed) <= limit else "items"
            return Phrase(f"{verb} {with_article(kind)} with {held}", f"{verb} {kind}")
        if check.claim == "empty" and not _moves(check.place):
            return plain("yields nothing")
        listed = "" if _moves(check.place) else self._value(check.value)
        return Phrase(f"yields {listed if 0 < len(listed) <= limit else 'items'}", "yields items")

    def _sets(self, check: Check) -> Phrase:
        about, member = self._about(check.place), self._act.member
        if rejected := self._rejected(check):
            return rejected
        if not check.place.about.strip() and member.kind == "constructor":
            return Phrase("creates an instance", "creates instance")
        is_setter = words(member.name) == ["set", *about.split()]
        if check.claim == "null" and member.kind == "constructor":
            return plain(f"leaves {about} null")
        if check.claim == "null":
            return Phrase(f"sets {about} to null", "stores null" if is_setter else f"clears {about}")
        if check.claim == "empty" and check.changed:
            return plain(f"empties {about}")
        if check.place.root <= FIRST_SINK:
            text = self._value(check.value) if check.claim == "equals" and check.place.type == STRING else ""
            return Phrase(
                f"writes {text if 0 < len(text) <= _LONGEST_IN_INTENT else 'output'}", "writes output"
            )
        value = self._value(check.value) if check.claim in ("equals", "same") else ""
        to = f" to {value}" if 0 < len(value) <= _LONGEST_IN_INTENT else ""
        if not check.place.about.strip():
            is_output = check.place.type == STRING and _OUTPUT.fullmatch(about)
            if is_output and to:
                return Phrase(f"writes {value} to {about}", "writes output")
            return Phrase(f"updates {about}{to}", f"updates {about}")
        name = "stores value" if is_setter else f"sets {about}"
        if about in ("size", "length", "count") and re.fullmatch(r"\d{1,2}", value) and not is_setter:
            name += to
        elif isinstance(check.value, Constant) and not is_setter and self._is_service:
            name += f" to {check.value.field.name}"
        elif counted := re.fullmatch(r"(.+) size|(error) count", about):
            name = f"updates {counted[1]}" if counted[1] else "reports error" + "s" * (value != "1")
        return Phrase(f"sets {about}{to}", name)

    def _rejected(self, check: Check) -> Phrase | None:
        """Of Spring's `Errors`, which a validator fills."""
        changes = [each for each in self._effects if isinstance(each, Check) and each.changed]
        told = {
            _moves(each.place): each.value.value
            for each in changes
            if each.place.root == check.place.root and isinstance(each.value, Literal)
        }
        field, count = told.get(".getFieldError().getField()"), told.get(".getErrorCount()", 1)
        if not field:
            return None
        return plain(f"rejects {field}" if count == 1 else f"reports {count} errors")

    def _about(self, place: Place) -> str:
        return place.about.strip() or self._names.get(place.root, "result")

    def _result(self, limit: int) -> Phrase:
        """A noun phrase for what was returned."""
        check = self._of_result[0]
        if any(each.claim == "not same" for each in self._of_result):
            return Phrase(
                f"a new {simple_name(self._expectation.result or self._act.result_type)}", "new instance"
            )
        if _moves(check.place):
            type_ = (
                check.place.route[0] if isinstance(check.place.route[0], JType) else self._expectation.result
            )
            assert type_
            return _kind(type_)
        value = check.value
        match check.claim:
            case "equals" if isinstance(value, Items):
                code, kind = self._value(value), _kind(value.type)
                held = (
                    check.place.type.element
                    if value.type.dimensions
                    else next(iter(check.place.type.arguments), value.type)
                )
                if value.type.name != "java.util.Map" and not (
                    held.name.startswith("java.") or held.primitive or held.variable
                ):
                    things = plural(simple_name(held))
                    kind = Phrase(f"{len(value.items)} {things}" if value.items[1:] else kind.prose, things)
                return Phrase(code if len(code) <= limit else kind.prose, kind.name)
            case "holds" if isinstance(value, Same):
                return Phrase(f"an Optional of {self._names[value.index]}", self._names[value.index])
            case "equals" | "holds":
                phrase = self._scalar(value, limit)
                return (
                    phrase
                    if check.claim == "equals"
                    else Phrase(f"an Optional of {phrase.prose}", phrase.name)
                )
            case "same" if isinstance(value, Same):
                return plain("itself" if value.index == RECEIVER else self._names[value.index])
            case "instance" if isinstance(value, ClassLiteral):
                return _kind(value.of)
            case "starts with":
                start = self._value(value)
                return Phrase(f"text that starts with {start}" if len(start) <= limit else "text", "text")
            case "empty" | "absent":
                return Phrase(f"an empty {simple_name(check.place.type)}", "empty")
            case "null" if (
                not _moves(check.place) and self._act.type.name.endswith(".Mono") and self._act.then
            ):
                return Phrase("an empty Mono", "empty")
            case "null":
                return plain("null")
        return _kind(check.place.type)

    def _scalar(self, value: Value | None, limit: int) -> Phrase:
        code = self._value(value)
        if isinstance(value, Call):
            text = self._value(value.arguments[0]).strip('"')
            return Phrase(
                text, say_value(text).name if re.fullmatch(r"-?[\d.]{1,6}", text) else simple_name(value.type)
            )
        if not isinstance(value, Literal):
            return Phrase(code, say_value(code.removesuffix(".INSTANCE")).name)
        name = say_value(code).name
        if isinstance(value.value, str):
            text = value.value.rpartition("/")[2] if _VIEW.fullmatch(value.value) else value.value
            spelt = _SPELT.match(text)
            name = spelt[0] if spelt and spelt[0] != "null" else "text" if value.value else "empty"
        elif isinstance(value.value, float) and math.copysign(1, value.value) < 0 and value.value == 0:
            name = "negative zero"
        elif len(re.findall(r"\d", code)) > 5 or re.search(r"\de|VALUE [+-]", code):
            name = "char" if value.type.primitive == "char" else "negative" if value.value < 0 else "positive"
            name += " number" * (name != "char")
        if name == "text" or name.endswith("number"):
            same = [at for at, argument in enumerate(self._act.arguments) if argument == value]
            name = self._names[same[0]] if same else name
        return Phrase(code if len(code) <= limit else "text", name)

    def _effect(self, check: Check | Called) -> str:
        if isinstance(check, Check):
            return self._statement(check, "is" if check.changed else "is still")
        arguments = ", ".join(self._value(each) if each else "..." for each in check.arguments)
        times = f" {check.times} times" if check.times > 1 else ""
        verb = "calls" if check.times else "does not call"
        if check.untouched:
            return f"{verb} {self._stubs[check.stub].code}"
        captured = [
            self._statement(inner).removeprefix("getValue().").removeprefix("getAllValues().")
            for capture in check.captures
            for inner in capture.checks
        ]
        where = f" where {' and '.join(captured)}" if captured else ""
        return f"{verb} {self._stubs[check.stub].code}.{check.method.name}({arguments}){times}{where}"

    def _statement(self, check: Check, verb: str = "is") -> str:
        place = (self._names.get(check.place.root, "") + _moves(check.place)).lstrip(".")
        if isinstance(check.value, ClassLiteral):
            return f"{place} {verb} {_kind(check.value.of).prose}"
        if check.claim in ("starts with", "holds"):
            return f"{place} {check.claim} {self._value(check.value)}"
        said = self._value(check.value) if check.value else check.claim.replace("absent", "empty")
        return f"{place} {verb} {said}"

    def _value(self, value: Value | None) -> str:
        assert value
        if isinstance(value, Items) and (text := as_text(value)):
            return f"the {value.type.name}s of {self._value(Literal(STRING, text))}"
        if isinstance(value, Items):
            items = [self._value(item) for item in value.items]
            if value.type.name == "java.util.Map":
                return f"{{{first_of(list(map('{}={}'.format, items[::2], items[1::2])))}}}"
            return f"[{first_of(items)}]"
        if isinstance(value, Literal):
            said = self._arranger.block.said(value)
            return with_short_texts(said) if len(said) > _LONGEST_VALUE else said
        return flat(self._arranger.nested(value, "expected").code)


def first_of(items: list[str], limit: int = _LONGEST_VALUE) -> str:
    """As many whole ones as fit, and one at least."""
    shown = len(items)
    while shown > 1 and len(", ".join(items[:shown])) > limit:
        shown -= 1
    return ", ".join(items[:shown]) + f" and {len(items) - shown} more" * (shown < len(items))


def _moves(place: Place) -> str:
    return "".join(move for move in place.route if isinstance(move, str) and move != LINE_ENDS)


def _kind(type_: JType) -> Phrase:
    if type_.dimensions:
        return Phrase("an array", "array")
    name = simple_name(type_)
    return plain("text") if name == "String" else Phrase(with_article(name), name)
