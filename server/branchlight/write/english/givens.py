"""What a test gives the call, as its caller would say it.

Every value that does not matter has been made ordinary, and every step that does not has been removed. So
what is left out of the ordinary is why the call goes as it does, however the code puts that to itself.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from branchlight.candidate.nodes import (
    Call,
    Candidate,
    ClassLiteral,
    Constant,
    Items,
    Literal,
    Null,
    Prepared,
    Same,
    Step,
    Value,
)
from branchlight.candidate.tree import places, walk
from branchlight.candidate.types import Parameter
from branchlight.solve.values.ordinary import is_ordinary
from branchlight.source.identifiers import camel, words
from branchlight.write.english.outcome_text import simple_name
from branchlight.write.english.phrases import Phrase, plain, say_value
from branchlight.write.english.shapes import shapes_of
from branchlight.write.english.words import name_after, with_article
from branchlight.write.render.block import Block, Expression

_LONGEST_LITERAL = 20
_LONGEST_QUOTED = 60
_MOST_TEXTS = 4
_ANYTHING = ("java.lang.Object", "java.lang.Number")
_SMALL = 1000
_STEP = 3
"""The weight of an earlier call."""
_NOUNS = {"i": "index", "n": "number", "o": "other", "obj": "other"}
_ABBREVIATIONS = frozenset({"str", "obj", "val", "arg", "src", "seq"})


@dataclass(frozen=True, slots=True)
class Given:
    said: Phrase
    weight: int
    """How far it is out of the ordinary. 0 if it is not."""
    variable: str = ""
    """If it is an argument."""
    value: Value | None = None
    otherwise: tuple[Phrase, ...] = ()
    """More that a name could say of it."""
    is_text: bool = False

    @property
    def is_edge(self) -> bool:
        """It is worth naming though no branch turns on it: something is missing, or was done before."""
        if isinstance(self.value, Literal):
            return self.value.value == ""
        return self.weight >= _STEP and not self.is_text


class Givens:
    def __init__(self, block: Block, candidate: Candidate, variables: Mapping[int, Expression]) -> None:
        self._block, self._candidate = block, candidate
        act = candidate.act
        names = [variables[at].code for at in range(len(act.arguments))]
        self.nouns = _nouns(names, act.member.parameters)
        """What a test's name calls the arguments whose own names say nothing."""
        found = map(self._argument, names, act.member.parameters, act.arguments)
        self.arguments = [each for each in found if each]

    def remarkable(self) -> list[Given]:
        """The furthest from the ordinary first."""
        given = [*self.arguments, *self._text_within(), *self._history()]
        return sorted((each for each in given if each.weight), key=lambda each: -each.weight)

    def novelty(self) -> Phrase | None:
        """If the call is made on an object that was given nothing."""
        act = self._candidate.act
        made = act.receiver
        if not isinstance(made, Call) or made.member.kind != "constructor" or made.arguments or made.receiver:
            return None
        return Phrase(f"called on a new {simple_name(made.type)}", "newly created")

    def _argument(self, variable: str, parameter: Parameter, value: Value) -> Given | None:
        subject = Phrase(variable, self.nouns.get(variable, variable))

        def given(predicate: Phrase | str, weight: int) -> Given:
            return Given(subject + predicate, weight, variable, value)

        match value:
            case Null():
                return given("is null", 5)
            case Items(items=()):
                return given("is empty", 4)
            case Literal(value=str(text)):
                return self._text(subject, [value], 0 if is_ordinary(text, variable) else 6, variable, value)
            case Items(items=items) if all(_is_text(each) for each in items) and len(items) <= _MOST_TEXTS:
                texts = [each for each in items if isinstance(each, Literal)]
                odd = not all(is_ordinary(str(each.value), variable) for each in texts)
                return self._text(subject, texts, 6 * odd, variable, value)
            case Items(items=items) if any(isinstance(each, Null) for each in items):
                return given("contains null", 4)
            case Items(items=items) if value.type.name != "java.util.Map":
                return given(f"has {len(items)} items" if items[1:] else "has one item", 0)
            case Literal() if len(code := self._block.said(value)) <= _LONGEST_LITERAL:
                return given(plain("is") + _number(value, code), _oddness(value))
            case Constant():
                return given(f"is {value.field.name}", 1)
            case ClassLiteral():
                return given(f"is {simple_name(value.of)}", 0)
            case Same():
                return given("is the same object", 4)
            case Call() | Prepared() if value.type.name != parameter.type.name and self._is_plain(value):
                kind = simple_name(value.type)
                return given(
                    Phrase(f"is {with_article(kind)}", f"is {kind}"), int(parameter.type.name in _ANYTHING)
                )
        return None

    def _is_plain(self, value: Value) -> bool:
        """Its class is one that a caller would choose, and not just a way to have a reader or a list."""
        helper = value.type.name.startswith(("java.io.", "org.springframework."))
        return not (helper or value.type.dimensions) and self._block.types.can_name(value.type)

    def _text(
        self,
        subject: Phrase,
        texts: list[Literal],
        weight: int,
        variable: str = "",
        value: Value | None = None,
    ) -> Given:
        shapes = [shape for each in reversed(texts) for shape in shapes_of(str(each.value))]
        listed = isinstance(value, Items)
        code = ", ".join(map(self._block.said, texts))
        prose = f"{subject.prose} {'holds' if listed else 'is'} {code}"
        if len(code) > _LONGEST_QUOTED:
            prose = f"{subject.prose} {shapes[0]}"
        names = (f"{subject.name} {'item ' * listed}{_without_article(shape)}" for shape in shapes)
        first, *more = (Phrase(prose, name) for name in names)
        return Given(first, weight, variable, value, tuple(more), is_text=True)

    def _text_within(self) -> list[Given]:
        """The one odd text that an object was made of, such as what a reader reads."""
        act = self._candidate.act
        told = [each for step in _steps(act.receiver) if _is_setter(step) for each in step.arguments]
        told += (
            part for each in act.arguments for part in (each.items if isinstance(each, Items) else [each])
        )
        texts = [
            text
            for place in places(self._candidate)
            if isinstance(text := place.value, Literal) and isinstance(text.value, str)
            if not is_ordinary(text.value, place.name) and not any(text is each for each in told)
        ]
        if len(texts) != 1:
            return []
        held = any(texts[0] in each.items for each in walk(self._candidate) if isinstance(each, Items))
        subject = Phrase("an item", "item") if held else Phrase("the input", "input")
        return [self._text(subject, texts, 5 if texts[0].value else 2)]

    def _history(self) -> list[Given]:
        """What was done to the object before the call, the latest first."""
        steps = _steps(self._candidate.act.receiver)
        deeds = [step for step in steps if not _is_setter(step)]
        return [self._setting(step) if _is_setter(step) else self._deed(step, deeds) for step in steps[::-1]]

    def _deed(self, step: Step, deeds: list[Step]) -> Given:
        act, name = self._candidate.act, step.member.name
        times = sum(each.member.name == name for each in deeds)
        said = f"after {name}" + {1: "", 2: " twice"}.get(times, f" {times} times")
        said = "called again" if name == act.member.name and times == 1 else said
        asked, put = step.member.parameters[:1], act.member.parameters[:1]
        if asked and put and asked[0].name == put[0].name != "" and isinstance(act.arguments[0], Literal):
            same = any(each.arguments[:1] == act.arguments[:1] for each in deeds)
            said += f" with {'the same' if same else 'another'} {asked[0].name}"
        prose = said if said.startswith("called") else f"called {said}"
        return Given(Phrase(prose, said.replace(" the ", " ")), _STEP)

    def _setting(self, step: Step) -> Given:
        about, value = camel(words(step.member.name)[step.member.kind != "field" :]), step.arguments[0]
        if isinstance(value, Literal) and isinstance(value.value, bool):
            prose = f"{about} is {self._block.said(value)}"
            return Given(Phrase(prose, about if value.value else f"not {about}"), _STEP)
        given = self._argument(about, Parameter(about, value.type, {}), value)
        return Given(given.said if given else plain(f"{about} is set"), _STEP)


def _steps(receiver: Value | None) -> list[Step]:
    """In order, whether each stands by itself or they are chained."""
    if isinstance(receiver, Prepared):
        return [*_steps(receiver.value), *receiver.steps]
    if isinstance(receiver, Call) and receiver.receiver and receiver.receiver.type.name == receiver.type.name:
        return [*_steps(receiver.receiver), Step(receiver.member, receiver.arguments)]
    return []


def _nouns(names: list[str], parameters: tuple[Parameter, ...]) -> dict[str, str]:
    """`s` is the text, unless there is another."""
    nouns = {
        name: _NOUNS.get(name) or name_after(parameter.type)
        for name, parameter in zip(names, parameters, strict=True)
        if (len(name) == 1 and name not in "xyz") or name in _ABBREVIATIONS or name in ("in", "cs")
    }
    taken = [*nouns.values(), *names]
    return {name: noun for name, noun in nouns.items() if taken.count(noun) == 1}


def _is_text(value: Value) -> bool:
    return isinstance(value, Literal) and isinstance(value.value, str)


def _is_setter(step: Step) -> bool:
    member = step.member
    return member.kind == "field" or (
        words(member.name)[:-1][:1] in (["set"], ["with"]) and len(step.arguments) == 1
    )


def _without_article(shape: str) -> str:
    verb, _, rest = shape.partition(" ")
    return f"{verb} {re.sub('^(an?|the) ', '', rest)}"


def _number(value: Literal, code: str) -> Phrase:
    said = say_value(code)
    if value.type.primitive == "char" or isinstance(value.value, str) or "_VALUE" in code:
        return said
    if abs(value.value) > _SMALL:
        return Phrase(code, "large" if value.value > 0 else "large and negative")
    return Phrase(code, "negative") if value.value == -1 else said


def _oddness(value: Literal) -> int:
    if isinstance(value.value, bool | str):
        return 0
    if value.type.primitive == "char":
        return 0 if chr(int(value.value)).islower() else 2
    return 0 if is_ordinary(value.value, "") else 2 if value.value in (0, 1) else 4
