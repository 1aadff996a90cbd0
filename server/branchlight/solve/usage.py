"""Which names the code under test uses when a method is called. It steers the search and decides nothing."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from branchlight.candidate.types import JType, Member
from branchlight.jvm.javac.callees import Callee
from branchlight.jvm.javac.catalog import Catalog
from branchlight.jvm.outcome import Site
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.subject import Subject
from branchlight.solve.values.formats import samples_parsed_by
from branchlight.source.masking import skeleton
from branchlight.source.structure import Branch, Method, SourceFile

_SELECTED = re.compile(r"(?:\.|::)\s*(?:<[\w\s,.<>?]*>\s*)?(\w+)")
_OWN_CALL = re.compile(r"(?:(?<![.\w])|\bthis\.)(\w+)\s*\(|::\s*(\w+)")
_LOGGING = re.compile(r"\b(?:log|logger|LOG|LOGGER)\s*\.\w+\([^;]*")
_READ = re.compile(r"(\w*)\s*(?:\.|::)\s*(?=(\w+))")
_DECLARATION = re.compile(r"\b([A-Z]\w*)(?:<[\w\s,.<>?]*>)?\s+([a-z]\w*)\s*[=;,):]")
_IMPORT = re.compile(r"\bimport\s+(?:static\s+)?([\w.]+);")
_KEY = re.compile(r'"([\w.:/-]{2,40})"')
_CONSTANT = re.compile(r"\b(?:([A-Z]\w*)\.)?([A-Z][A-Z\d_]+)\b")
_ARGUMENTS = re.compile(r"\b[a-z]\w*\.\w+\((?!\))(.*)\)")
_LOOKUP = re.compile(
    r'(?:\(([A-Z]\w*)(?:<[^()]*>)?\)\s*)?[\w.()]*\.(get\w*|containsKey)\(\s*("[^"\\]{1,60}"|[\w.]*[A-Z][A-Z\d_]+)\s*\)'
    r"(?:\s*instanceof\s+(\w+))?"
)
_DEFINITION = re.compile(r"\b([a-z]\w*)\s*(?:=(?!=)|:(?!:))([^;{]{1,300})")
_NAME = re.compile(r"\b[a-z]\w*")
_RECEIVER = re.compile(r"(?<![.\w])([a-z]\w*)\.\w+\(")
_TESTED = re.compile(r"(\w+)\s*[!=]=\s*null|null\s*[!=]=\s*(\w+)|(?:Null|Empty|Blank|Text|able)\w*\((\w+)")
_COMPARED = re.compile(r"(get\w+)\(\)\.(?:equals\w*|compareTo)\((?:[\w.]+\.(get\w+)\(\))?")
_RETURNED = re.compile(r"\breturn\b([^;]{1,300})")
_DEFINITIONS_FOLLOWED = 2
_MOST_CALLEE_KEYS = 6
_MOST_READ = 12
_BRACKETED = r"\((?:[^;()]|\((?:[^;()]|\([^;()]*\))*\))*\)"
_CHAIN = rf"(?:[\w.]+{_BRACKETED}|[a-z][\w.]*?)\s*"
"""A variable, or one call that gives the object: `requireNonNull(caches.get(name))`."""
_STATEMENT_CALL = re.compile(rf"(?:[;{{}}]|\belse|\bif\s*{_BRACKETED})\s*{_CHAIN}\.(\w+){_BRACKETED}\s*(?=;)")
_DISCARDED = re.compile(r"^\s*[\w.]+\.\w+(?=\()", re.MULTILINE)


@dataclass(frozen=True)
class Lookup:
    """`(String) session.getAttribute("state")`"""

    method: str
    key: str
    kind: str
    """The simple name of the class that the result is cast to or tested for, if any."""


@dataclass(frozen=True)
class Code:
    """Java without its comments and the contents of its strings."""

    text: str
    caught: tuple[str, ...] = ()
    """The simple names of the exceptions that it catches."""
    keys: tuple[str, ...] = ()
    """Its strings that are one word, such as a role or a header's name, and those of its constants."""
    lookups: tuple[Lookup, ...] = ()
    callees: tuple[Callee, ...] = ()
    """The methods of other classes that it runs."""

    @cached_property
    def read(self) -> frozenset[str]:
        """The names that it selects, and those that its callees read."""
        return self.selected.union(*(callee.names for callee in self.callees))

    @cached_property
    def parsed(self) -> tuple[str, ...]:
        """Texts that the parsers which it calls would accept."""
        return tuple(samples_parsed_by(self.text))

    @cached_property
    def selected(self) -> frozenset[str]:
        """The names that follow a dot."""
        return frozenset(_SELECTED.findall(self.text))

    @cached_property
    def compared(self) -> frozenset[str]:
        """The getters whose results it compares with others."""
        return frozenset(name for pair in _COMPARED.findall(self.text) for name in pair if name)

    @cached_property
    def discarded(self) -> frozenset[str]:
        """The methods that it calls on a variable for their effect, in a statement of their own."""
        return frozenset(_STATEMENT_CALL.findall(self.text))

    @cached_property
    def trusted(self) -> frozenset[str]:
        """The variables that it calls methods on, and never tests for null."""
        return frozenset(_RECEIVER.findall(self.text)).difference(*_TESTED.findall(self.text))

    def mentions(self, name: str) -> bool:
        return name in self._words

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.text))


@dataclass(frozen=True)
class Reads:
    """What a condition depends on."""

    names: tuple[frozenset[str], ...]
    """Of methods, fields and variables: its own, then also those that give them their values, and so on."""
    keys: tuple[str, ...]
    """The strings that it may be looking for."""


@dataclass(frozen=True)
class Executed:
    """What one run went through, as far as its branches show. Logging is left out."""

    everything: Code
    used: Code
    """Less the calls whose results are thrown away."""
    computed: Code
    """Less what the conditions merely test: what flows into results and to collaborators."""


@dataclass(frozen=True, slots=True)
class _Mentions:
    """Of one method's own text."""

    keys: list[str]
    constants: list[str]
    lookups: list[Lookup]
    names: set[str]
    callees: list[Method]


class Usage:
    def __init__(
        self, file: SourceFile, outline: CallGraph, catalog: Catalog, callees: Sequence[Callee] = ()
    ) -> None:
        self._callees = callees
        self._outline = outline
        self._catalog = catalog
        self._file = file
        self._code = skeleton(file.text.content).decode()
        self._methods = {member: method for method, member in outline.members.items()}
        self._reached: dict[Member, Code] = {}
        self._mentions: dict[Method, _Mentions] = {}

    def reached_from(self, member: Member) -> Code:
        """The method and those of the file that it calls. For a member of another file, the whole file."""
        if member not in self._reached:
            start = self._methods.get(member)
            methods = self._with_callees(start) if start else self._file.methods
            catches = (each for method in methods for each in method.decisions if each.kind == "catch")
            caught = (
                name.strip().rpartition(".")[2] for each in catches for name in each.condition.split("|")
            )
            text = "\n".join(map(self._text, methods))
            own = [self._read(method) for method in methods]
            keys = [key for each in own for key in each.keys] + [
                key for each in own for key in each.constants
            ]
            lookups = (lookup for each in own for lookup in each.lookups)
            self._reached[member] = Code(
                text,
                tuple(dict.fromkeys(caught)),
                tuple(dict.fromkeys(keys)),
                tuple(dict.fromkeys(lookups)),
                self._callees_named({name for each in own for name in each.names}),
            )
        return self._reached[member]

    def _read(self, method: Method) -> _Mentions:
        if method not in self._mentions:
            text = self._text(method)
            called = {plain or referred for plain, referred in _OWN_CALL.findall(text)}
            self._mentions[method] = _Mentions(
                _KEY.findall(self._outline.text(method)),
                list(filter(None, map(self._constant, _CONSTANT.finditer(text)))),
                list(self._lookups(method)),
                set(_NAME.findall(_LOGGING.sub("", text))),
                [each for each in self._file.methods if each.name in called],
            )
        return self._mentions[method]

    def selected_at(self, site: Site | None) -> frozenset[str]:
        """The names that follow a dot on that line, if it is one of the file's."""
        text = self._file.text
        if not site or not self._outline.owns(site.owner) or not 0 < site.line <= text.line_count:
            return frozenset()
        span = text.line_span(site.line)
        return Code(self._code[span.start : span.end]).selected

    def read_by(self, branch: Branch) -> Reads:
        """The names in its condition, in the stream that feeds it, and in what their variables hold."""
        method, span = self._file.method_of(branch), branch.decision.span
        statement = self._code[method.span.start : span.start].rpartition(";")[2]
        names = set(_NAME.findall(branch.decision.condition + " " + statement * ("->" in statement)))
        circles, parsed = [set(names)], samples_parsed_by(branch.decision.condition)
        for _ in range(_DEFINITIONS_FOLLOWED):
            own = [each for each in _DEFINITION.findall(self._text(method)) if each[0] in names]
            fields = names.difference(name for name, _ in own)
            own += (each for each in self._member_definitions if each[0] in fields)
            names.update(name for _, value in own for name in _NAME.findall(value))
            circles.append(set(names))
            parsed += samples_parsed_by(" ".join(value for _, value in own))
        widened = (
            frozenset(circle).union(*(callee.names for callee in self._callees_named(circle)))
            for circle in circles
        )
        keys = (*self._keys_of(branch.decision.condition, circles[0]), *parsed)
        return Reads(tuple(dict.fromkeys(widened)), keys)

    def _keys_of(self, condition: str, names: Collection[str]) -> tuple[str, ...]:
        """An object that equals the constant NONE is often made from "none"."""
        keys = _KEY.findall(condition)
        keys += (self._constant(use) or use[2].lower() for use in _CONSTANT.finditer(condition))
        inner = (text for callee in self._callees_named(names) for text in callee.strings)
        keys += [text for text in inner if _KEY.fullmatch(f'"{text}"')][:_MOST_CALLEE_KEYS]
        return tuple(dict.fromkeys(keys))

    def _callees_named(self, names: Collection[str]) -> tuple[Callee, ...]:
        return tuple(callee for callee in self._callees if callee.name in names)

    @cached_property
    def _member_definitions(self) -> list[tuple[str, str]]:
        """What each field is given, and what each method returns."""
        fields = re.findall(r"\bthis\.(\w+)\s*=(?!=)([^;{]{1,300})", self._code)
        methods = self._file.methods
        return fields + [
            (each.name, value) for each in methods for value in _RETURNED.findall(self._text(each))
        ]

    def _lookups(self, method: Method) -> Iterator[Lookup]:
        for cast, name, argument, tested in _LOOKUP.findall(self._outline.text(method)):
            constant = _CONSTANT.search(argument)
            key = argument[1:-1] if argument.startswith('"') else constant and self._constant(constant)
            if key:
                yield Lookup(name, key, cast or tested)

    def executed(self, taken: Collection[Method | Branch]) -> Executed:
        statements: list[str] = []
        conditions: list[str] = []
        for method in (each for each in self._file.methods if each in taken):
            passable = {at for at, branch in enumerate(method.branches) if branch in taken}
            text = self._text(method)
            for kind, start, end in map(method.cfg.nodes.__getitem__, sorted(method.cfg.reachable(passable))):
                if kind in ("statement", "decision"):
                    code = _LOGGING.sub("", " ".join(text[start:end].split()))
                    (statements if kind == "statement" else conditions).append(code)
        everything = "\n".join(statements)
        computed = "\n".join(map(_without_discarded_call, statements))
        tested = "\n" + "\n".join(conditions)
        handed = _ARGUMENTS.findall(tested)
        return Executed(
            Code(everything + tested), Code(computed + tested), Code(" ".join([computed, *handed]))
        )

    def read_from(self, type_: JType, code: Code) -> frozenset[str]:
        """The names that the code selects, less those on a variable that cannot hold such an object."""
        kinds = {re.split(r"[.$]", name)[-1] for name in self._catalog.ancestry(type_)}
        return frozenset(
            name
            for variable, name in _READ.findall(code.text)
            if variable not in self._declared or self._declared[variable] & kinds
        )

    def read_by_callees(self, code: Code) -> frozenset[str]:
        """What the other classes' methods that it calls read, less those that copy a whole object."""
        callees = self._callees_named(code.selected)
        return frozenset(name for each in callees if len(each.names) <= _MOST_READ for name in each.names)

    @cached_property
    def _declared(self) -> dict[str, set[str]]:
        """The simple names of the types that each variable is declared with, anywhere in the file."""
        found: dict[str, set[str]] = {}
        for type_, variable in _DECLARATION.findall(self._code):
            found.setdefault(variable, set()).add(type_)
        return found

    @cached_property
    def _imports(self) -> dict[str, str]:
        return {name.rpartition(".")[2]: name for name in _IMPORT.findall(self._code)}

    def _constant(self, use: re.Match[str]) -> str | None:
        owner, name = use.groups()
        owners = [self._imports.get(owner, f"{self._file.package}.{owner}")] if owner else []
        owners += [self._imports[name].rpartition(".")[0]] if not owner and name in self._imports else []
        infos = filter(None, map(self._catalog.describe, owners)) if owners else self._outline.classes
        values = (member.constant for info in infos for member in info.members if member.name == name)
        return next((value for value in values if isinstance(value, str) and " " not in value), None)

    def _text(self, method: Method) -> str:
        return self._code[method.span.start : method.span.end]

    def _with_callees(self, start: Method) -> Sequence[Method]:
        found, seen = [start], {start}
        for caller in found:
            new = [each for each in self._read(caller).callees if each not in seen]
            found += new
            seen.update(new)
        return found


def _without_discarded_call(statement: str) -> str:
    call = _STATEMENT_CALL.match(f";{statement};")
    return (
        statement[: call.start(1) - 2] + statement[call.end(1) - 1 :]
        if call
        else _DISCARDED.sub("", statement)
    )


@lru_cache(maxsize=2)
def usage_of(subject: Subject) -> Usage:
    return Usage(subject.file, CallGraph(subject.file, subject.catalog), subject.catalog)
