"""Says a branch as the method's caller would see it, and not by the method's own local variables."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile

from tree_sitter import Node

from branchlight.source.grammar import child
from branchlight.source.identifiers import camel, words
from branchlight.source.masking import one_line, skeleton
from branchlight.source.structure import Branch, Method, SourceFile
from branchlight.write.english.blocks import code_of, parsed
from branchlight.write.english.phrases import Phrase, plain, say_branch
from branchlight.write.english.questions import say_question
from branchlight.write.english.words import is_verb, property_words, third_person

_NAME = r"[^\W\d]\w*"
_GETTERS = re.compile(rf"(this\.)?{_NAME}(\.(?!next|read|poll|pop|now){_NAME}\(\)){{1,2}}")
_CALL = re.compile(rf"(?:{_NAME}(?:\(\))?\.)*({_NAME})\((.*)\)")
_LOOKUP = re.compile(r"(find|load|look[uU]p|fetch|resolve|retrieve|query|search|get)(?![a-z])")
_JOINS = frozenset({"by", "for", "from", "with", "of", "in"})
_ACTS = re.compile(r"\.(parse|build|create|compute|execute|orElseThrow|get)\(\)$")
_ABSENCE = re.compile(r"(.+) ([=!]=) null|(.+)\.(isPresent|isEmpty)\(\)")
_UNWRAPPING = re.compile(r"\.(orElseThrow|get)\(\)(?=\.)")
_VAGUE = frozenset({"existing", "found", "saved", "stored", "tmp", "temp", "obj", "res", "ret"})
_OUTCOMES = frozenset({"result", "res", "ret", "output", "answer"})
_NULL_TEST = re.compile(rf"({_NAME}) ([=!]=) null")
_LITERALS = frozenset({"null", "true", "false", "this", "super", "instanceof", "new"})
_PRIMITIVES = frozenset({"byte", "char", "short", "int", "long", "float", "double", "boolean"})


@dataclass(frozen=True, slots=True)
class _Local:
    type: str
    """Its simple name; of an Optional, that of what it holds."""
    value: str | None
    """None if it changes."""
    optional: bool
    sources: tuple[str, ...] = ()
    """The methods that gave it a value, if it never has another but null."""


class Conditions:
    def __init__(self, file: SourceFile) -> None:
        self._file = file

    def say(self, branch: Branch, unordered: bool = False, *, by_getters: bool = False) -> Phrase:
        """With `by_getters`, a local variable gives way only to a getter's call, and not to `parse()`."""
        condition, locals_ = branch.decision.condition, self._locals(branch)
        if branch.decision.kind == "catch":
            return say_branch(branch)
        if branch.outcome in ("true", "false") and (
            said := _lookup(condition, branch.outcome == "true", locals_)
            or _success(locals_.get(condition), branch.outcome == "true")
        ):
            return said
        for name, local in locals_.items():
            used = rf"(?<![\w.\"']){re.escape(name)}(?![\w(\"'])"
            if by_getters and local.value and _ACTS.search(local.value):
                continue
            if local.value and _GETTERS.fullmatch(local.value) and not _is_named_after(name, local.value):
                condition = re.sub(used, local.value.replace("\\", r"\\"), condition)
        said = say_branch(replace(branch, decision=replace(branch.decision, condition=condition)), unordered)
        for name, local in locals_.items():
            if (noun := _noun(name, local)) != name:
                said = Phrase(
                    *(re.sub(rf"^{re.escape(name)}\b", noun, each) for each in (said.prose, said.name))
                )
        return said

    def tell(self, branch: Branch, unordered: bool = False) -> Phrase:
        """As `say`, whose words are read back from saved tables, and with what a collaborator answered."""
        condition, holds = branch.decision.condition, branch.outcome == "true"
        said = self.say(branch, unordered, by_getters=True)
        if branch.outcome not in ("true", "false"):
            return said
        test = _NULL_TEST.fullmatch(condition)
        if question := say_question(condition, holds):
            return question
        if test and (local := self._locals(branch).get(test[1])) and (noun := _narrower_noun(test[1], local)):
            return plain(f"{noun} is {'not found' if holds == (test[2] == '==') else 'found'}")
        if test and said.prose.endswith(" null") and (local := self._locals(branch).get(test[1])):
            absent = holds == (test[2] == "==")
            if local.sources and all(_LOOKUP.match(each) for each in local.sources):
                return plain(f"{_noun(test[1], local)} is {'not found' if absent else 'found'}")
            if len(local.sources) == 1 and (test[1].endswith("ed") or test[1] in _OUTCOMES):
                return plain(f"{local.sources[0]} gives {'null' if absent else 'a result'}")
        said = Phrase(said.prose, said.name.replace("is not null or empty", "is given"))
        said = Phrase(_UNWRAPPING.sub("", said.prose), said.name)
        asked = _CALL.fullmatch(condition)
        if (
            asked
            and asked[2]
            and said.prose.endswith(f" {words(asked[1])[-1]} {asked[2]}")
            and words(asked[1])[1:]
        ):
            # "is async complete" reads better without what it was asked about.
            said = Phrase(said.prose.removesuffix(f" {asked[2]}"), said.name)
        if said.prose.endswith((" is true", " is false")):
            return _success(_Local("boolean", condition, False), holds) or said
        return said

    def finds_another_value(self, branch: Branch) -> bool:
        """Something was compared with a constant, and was not it."""
        return _compared(branch) is not None and not re.search(
            r"[=!]= (0|[a-z].*)$", branch.decision.condition
        )

    def helper_asked(self, branch: Branch) -> str | None:
        """The file's own method that did something, and whose verdict the condition is."""
        local = self._locals(branch).get(branch.decision.condition)
        call = re.fullmatch(
            rf"(?:this\.)?({_NAME})\(.*\)", (local.value or "") if local else branch.decision.condition
        )
        return call[1] if call and call[1] in self._helpers and is_verb(words(call[1])[0]) else None

    def asks_collaborator(self, branch: Branch) -> bool:
        """It calls a method of a field or of a parameter."""
        call = re.match(rf"(?:this\.)?({_NAME})\.{_NAME}\(", branch.decision.condition)
        return bool(call and call[1] not in self._locals(branch))

    def is_visible(self, branch: Branch, called: Method | None, *, arranged: bool = True) -> bool:
        """Whether it turns on what a caller gives or can ask for, and not on what the code works out.

        With `arranged`, the test has made the objects that the code comes by, so their names mean something.
        """
        method, locals_ = self._file.method_of(branch), self._locals(branch)
        if branch.decision.kind == "catch" or (arranged and not called):
            return True
        given = {(each.name, each.type) for each in called.parameters} if called else set()
        parameters = {each.name: each.type for each in method.parameters}
        code = skeleton(branch.decision.condition).decode()

        def is_known(name: str, depth: int = 0) -> bool:
            if local := locals_.get(name):
                if arranged:
                    return _has_source(local)
                copied = local.value and (_GETTERS.fullmatch(local.value) or _lookup_in(local.value))
                return bool(copied) and not depth and all(is_known(n, 1) for n in _names(local.value or ""))
            if name in parameters:  # a helper's own objects are mostly its caller's
                return (name, parameters[name]) in given or (arranged and not _is_plain(parameters[name]))
            is_field = name.lstrip("_")[:1].islower() and name not in self._options
            return arranged or not is_field or _plain_name(name) in self._exposed or _is_counted(name, code)

        if not arranged and not self._helpers.isdisjoint(re.findall(rf"(?<![\w.])({_NAME})\(", code)):
            return False
        return bool(called) and all(map(is_known, _names(branch.decision.condition)))

    @cached_property
    def _exposed(self) -> set[str]:
        """The state that a caller can set or read."""
        usable = [each for each in self._file.methods if each.visibility != "private"]
        names = [camel(property_words(each.name.removeprefix("with"))) for each in usable]
        names += (p.name for each in usable if each.kind == "constructor" for p in each.parameters)
        return set(map(_plain_name, names))

    @cached_property
    def _options(self) -> set[str]:
        """The flags that an object is made with."""
        return set(re.findall(rf"\bfinal\s+boolean\s+({_NAME})\s*;", self._file.text.content))

    @cached_property
    def _helpers(self) -> set[str]:
        """The methods that are not public, less those whose names say what they ask."""
        private = {each.name for each in self._file.methods if each.visibility != "public"}
        private -= {each.name for each in self._file.methods if each.visibility == "public"}
        return {name for name in private if words(name)[:1] not in (["is"], ["has"], ["can"], ["should"])}

    def is_decisive(self, last: Branch, taken: Collection[Branch]) -> bool:
        """Not if it is only the last of several values that one thing was compared with in vain."""
        subject = _compared(last)
        method = self._file.method_of(last)
        return not subject or not any(
            _compared(each) == subject for each in taken if each in method.places and each != last
        )

    def _locals(self, branch: Branch) -> dict[str, _Local]:
        return _locals(self._file.text.slice(self._file.method_of(branch).span))


@lru_cache(2)
def conditions_of(file: SourceFile) -> Conditions:
    """It reads the whole file, which is too slow to do for each test."""
    return Conditions(file)


def _nodes(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending += current.named_children


@lru_cache(64)
def _locals(method: str) -> dict[str, _Local]:
    def code(node: Node | None) -> str:
        return one_line(code_of(node, method))

    found: dict[str, _Local] = {}
    changed = set()
    values: dict[str, list[str]] = {}
    for node in _nodes(parsed(method)):
        if node.type == "assignment_expression":
            changed.add(code(child(node, "left")))
            values.setdefault(code(child(node, "left")), []).append(code(child(node, "right")))
        elif node.type == "update_expression":
            changed.add(code(node.named_children[0]))
        elif node.type == "local_variable_declaration":
            held = re.fullmatch(r"Optional<(.+)>", written := code(child(node, "type")))
            type_ = (held[1] if held else written).partition("<")[0].rpartition(".")[2]
            for declarator in node.children_by_field_name("declarator"):
                name, value = code(child(declarator, "name")), code(declarator.child_by_field_name("value"))
                if name in found and found[name].value != value:
                    changed.add(name)
                found[name] = _Local(type_, value or None, bool(held))
                values.setdefault(name, []).append(value)
    return {
        name: replace(local, value=None if name in changed else local.value, sources=_sources(values[name]))
        for name, local in found.items()
    }


def _sources(values: list[str]) -> tuple[str, ...]:
    calls = [_CALL.fullmatch(value) for value in values if value not in ("", "null")]
    names = [call[1] for call in calls if call and call[2]]
    return tuple(dict.fromkeys(names)) if len(names) == len(calls) else ()


def _names(code: str) -> list[str]:
    """The variables and fields that it starts from."""
    found = re.findall(rf"(?<![\w.]){_NAME}(?![\w(])", skeleton(code).decode().replace("this.", ""))
    return [name for name in found if name not in _LITERALS | _PRIMITIVES]


def _is_counted(name: str, condition: str) -> bool:
    """A caller knows whether an object has anything in it, and how much."""
    return bool(re.fullmatch(rf"(this\.)?{re.escape(name)}\.(isEmpty\(\)|size\(\) \S+ \d+)", condition))


def _plain_name(name: str) -> str:
    return name.strip("_").lower()


def _lookup_in(value: str) -> bool:
    call = _CALL.fullmatch(value)
    return bool(call and call[2] and _LOOKUP.match(call[1]))


def _compared(branch: Branch) -> str | None:
    """What the branch found not to be a certain constant or of a certain class."""
    condition = branch.decision.condition
    test = re.fullmatch(
        r"(.+?) (==|!=|instanceof) (?!null).+|(.+?)\.equals(?:IgnoreCase)?\((.+)\)", condition
    )
    if not test or (branch.outcome == "true") != (test[2] == "!="):
        return None
    return test[1] or (test[4] if test[3][0] == '"' or test[3].isupper() else test[3])


def _is_plain(type_: str) -> bool:
    return type_[:1].islower() or type_.startswith(("String", "CharSequence"))


def _has_source(local: _Local) -> bool:
    """An object is known by its name. A number or a text that the method works out is not."""
    copied = bool(local.value and _GETTERS.fullmatch(local.value))
    return copied or not _is_plain(local.type) or (local.type == "boolean" and local.value is not None)


def _is_named_after(name: str, getters: str) -> bool:
    """`petName` says as much as `pet.getName()`, and `compName` or `id` does not."""
    return len(name) > 3 and set(words(name)) <= set(words(getters))


def _noun(name: str, local: _Local) -> str:
    """`dc` is a deviceCode."""
    kind = words(local.type)
    is_vague = name == "".join(word[0] for word in kind) or len(name) == 1 or name in _VAGUE
    if not is_vague or not local.type.isalpha() or local.type[0].islower() or local.type == "String":
        return name
    return kind[-2] + kind[-1].capitalize() if kind[1:] else kind[0]


def _lookup(condition: str, holds: bool, locals_: dict[str, _Local]) -> Phrase | None:
    """`user == null`, of what `users.findById(id)` gave, is "no user is found"."""
    if not (test := _ABSENCE.fullmatch(condition)):
        return None
    name = test[1] or test[3]
    local = locals_.get(name)
    call = _CALL.fullmatch((local.value or "") if local else name)
    if not call or not call[2] or not _LOOKUP.match(call[1]):
        return None
    if test[4] == "isEmpty" and not (local and local.optional):
        return None
    found = holds == (test[2] == "!=" or test[4] == "isPresent")
    if local:
        return plain(f"{_noun(name, local)} is {'found' if found else 'not found'}")
    return plain(f"{call[1]} finds {'something' if found else 'nothing'}") if call[1] != "get" else None


def _narrower_noun(name: str, local: _Local) -> str | None:
    """What `getDefaultApp` does not find is the default app, whatever its variable is called."""
    lookup = _LOOKUP.match(local.sources[0]) if len(local.sources) == 1 else None
    noun = list(takewhile(lambda word: word not in _JOINS, words(local.sources[0])[1:])) if lookup else []
    return " ".join(noun) if noun[1:] and noun[0] not in {*words(name), *words(local.type)} else None


def _success(local: _Local | None, holds: bool) -> Phrase | None:
    """`removed`, of what `removeUser(user)` gave, is "removeUser succeeds"."""
    call = _CALL.fullmatch(local.value or "") if local and local.type == "boolean" else None
    verb = "".join(words(call[1])[:1]) if call else ""
    if not call or not is_verb(verb) or third_person(verb) is None:
        return None
    return plain(f"{call[1]} {'succeeds' if holds else 'fails'}")
