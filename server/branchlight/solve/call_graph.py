"""Which methods of a file lead to which, read from names alone. It steers the search and decides nothing."""

import re
from functools import cached_property

from branchlight.candidate.types import ClassInfo, Member
from branchlight.jvm.javac.catalog import Catalog
from branchlight.source.structure import Method, SourceFile

_CALLED = re.compile(r"(\w+)\s*(?:<[\w\s,<>?]*>)?\(|::\s*(\w+)")
_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_CHANGED = re.compile(
    r"([\w$]+)\s*(?:\[[^\]\n]*\])?\s*(?:[-+*/|&^]?=(?!=)|\+\+|--"
    r"|\.(?:add|put|push|pop|set|remove|clear|append|offer|poll)\w*\()|(?:\+\+|--)\s*(?:this\.)?([\w$]+)"
)
_RESETS = re.compile(r"\w\s*=(?!=)|\.(clear|set)\(")
_RESET_NAME = re.compile(r"(reset|clear)(All|State|ForTest(s|ing)?)?")
_TYPE_ARGUMENTS = re.compile(r"<.*>")


class CallGraph:
    def __init__(self, file: SourceFile, catalog: Catalog) -> None:
        self._file = file
        self._catalog = catalog
        self._texts = {method: file.text.slice(method.span) for method in file.methods}

    def text(self, method: Method) -> str:
        return self._texts[method]

    @cached_property
    def classes(self) -> list[ClassInfo]:
        """Those of the file's classes that have code and a name."""
        names = dict.fromkeys(
            name for method in self._file.methods if (name := self._file.binary_name(method))
        )
        self._catalog.prefetch(names)
        return [info for name in names if (info := self._catalog.describe(name))]

    def owns(self, binary_name: str) -> bool:
        return binary_name.partition("$")[0] in self._top_level_names

    def is_internal(self, member: Member) -> bool:
        """It belongs to a nested class that only its own package can name."""
        info = self._catalog.describe(member.owner) if "$" in member.owner else None
        return bool(info and info.visibility != "public")

    @cached_property
    def members(self) -> dict[Method, Member]:
        """The compiled member of each method or constructor that has one."""
        found = {}
        for method in self._file.methods:
            info = self._catalog.describe(name) if (name := self._file.binary_name(method)) else None
            wanted = "<init>" if method.kind == "constructor" else method.name
            overloads = [
                member
                for member in (info.members if info and method.kind in ("method", "constructor") else ())
                if (member.name, len(member.parameters)) == (wanted, len(method.parameters))
                and member.kind != "field"
            ]
            if overloads:
                found[method] = max(overloads, key=lambda member: _likeness(member, method))
        return found

    @cached_property
    def called_names(self) -> frozenset[str]:
        return frozenset(name for names in self._calls.values() for name in names)

    def leading_to(self, method: Method) -> dict[Method, int]:
        """The method and its callers, each with the number of calls between them."""
        depths = {method: 0}
        queue = [method]
        for callee in queue:
            for caller in self._callers[callee]:
                if caller not in depths:
                    depths[caller] = depths[callee] + 1
                    queue.append(caller)
        return depths

    def changers(self, text: str) -> list[Method]:
        """The methods that change a field which the text, or a method that it calls, mentions."""
        words = set(_WORD.findall(text))
        for method in self._file.methods:
            if method.name in words and len(self._texts[method]) < 400:
                words |= set(_WORD.findall(self._texts[method]))
        fields = words & self._field_names
        return [method for method in self._file.methods if self._changed[method] & fields]

    @cached_property
    def static_setters(self) -> frozenset[Member]:
        """Static methods with no result that change a static field of the file: that is all they are for."""
        statics = {m.name for info in self.classes for m in info.members if m.kind == "field" and m.static}
        changing = {method.name for method in self._file.methods if self._changed[method] & statics}
        return frozenset(
            member
            for method, member in self.members.items()
            if member.static
            and member.type.name == "void"
            and (
                self._changed[method] & statics
                or (method.name.startswith("set") and self._calls[method] & changing)
            )
        )

    @cached_property
    def resetter(self) -> Member | None:
        """A static setter with no parameters that assigns or clears, and does not just count."""
        for method, member in self.members.items():
            usable = not member.parameters and self._catalog.accessible(member, self._file.package)
            if usable and member in self.static_setters and _RESETS.search(self._texts[method]):
                return member
        return None

    @cached_property
    def singleton_resetter(self) -> Member | None:
        """`reset()` or the like, of a class that keeps an object of its own in a static field."""
        singletons = {
            info.name
            for info in self.classes
            if any(m.kind == "field" and m.static and m.type.name == info.name for m in info.members)
        }
        for member in self.members.values():
            plain = not (member.static or member.parameters) and member.type.name == "void"
            named = plain and member.owner in singletons and _RESET_NAME.fullmatch(member.name)
            if named and self._catalog.accessible(member, self._file.package):
                return member
        return None

    @cached_property
    def _top_level_names(self) -> frozenset[str]:
        return frozenset(info.name.partition("$")[0] for info in self.classes)

    @cached_property
    def _field_names(self) -> frozenset[str]:
        return frozenset(
            member.name for info in self.classes for member in info.members if member.kind == "field"
        )

    @cached_property
    def _changed(self) -> dict[Method, set[str]]:
        return {method: {a or b for a, b in _CHANGED.findall(text)} for method, text in self._texts.items()}

    @cached_property
    def _calls(self) -> dict[Method, set[str]]:
        calls = {}
        for method, text in self._texts.items():
            body = text[max(0, method.name_span.end - method.span.start) :]
            names = {a or b for a, b in _CALLED.findall(body)}
            calls[method] = names | {method.name} if "this" in names else names
        return calls

    @cached_property
    def _callers(self) -> dict[Method, list[Method]]:
        by_name: dict[str, list[Method]] = {}
        for caller, names in self._calls.items():
            for name in sorted(names):
                by_name.setdefault(name, []).append(caller)
        callers = {}
        for method in self._file.methods:
            found = list(by_name.get(method.name, ()))
            if method.local:
                found += [m for m in self._file.methods if m != method and m.span.contains(method.span.start)]
            elif method.kind in ("field", "initializer"):
                found += [m for m in self._file.methods if m.owner == method.owner]
            if "." in method.owner:  # whoever makes the nested class's objects hands them out
                found += by_name.get(method.owner.rpartition(".")[2], ())
            callers[method] = found
        return callers


def _likeness(member: Member, method: Method) -> int:
    score = 0
    for compiled, written in zip(member.parameters, method.parameters, strict=True):
        spelling = _TYPE_ARGUMENTS.sub("", written.type).replace("...", "[]").replace(" ", "")
        name = compiled.type.erased_name.replace("$", ".")
        score += 2 * (name == spelling or name.endswith("." + spelling)) + (compiled.name == written.name)
    return score
