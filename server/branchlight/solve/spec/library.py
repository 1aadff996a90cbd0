"""Finds a member's documentation, in its own source or in what it overrides."""

import re
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from branchlight.candidate.nodes import Constant
from branchlight.candidate.types import JType, Member, simple_name, top_level_name
from branchlight.errors import UserError
from branchlight.solve.spec.contract import Contract
from branchlight.solve.spec.declarations import Declaration, declarations
from branchlight.solve.spec.java import Names
from branchlight.solve.spec.javadoc import BREAK, INHERIT, Passage
from branchlight.solve.spec.plain import plain_value
from branchlight.solve.spec.reading import read_contract
from branchlight.solve.spec.terms import Named, Term, constant
from branchlight.solve.subject import Subject, source_of
from branchlight.source.files import read_text
from branchlight.source.identifiers import words
from branchlight.source.text import Text

_LIBRARIES: "WeakKeyDictionary[Subject, Library]" = WeakKeyDictionary()
_IMPORT = re.compile(r"^\s*import\s+([\w.]+)\.(\w+|\*)\s*;", re.MULTILINE)


def library_of(subject: Subject) -> "Library":
    if subject not in _LIBRARIES:
        _LIBRARIES[subject] = Library(subject)
    return _LIBRARIES[subject]


def documentation_of(subject: Subject, member: Member) -> str:
    """As plain text, with what it inherits. Empty if there is none."""
    parts = (passage for _, _, own in library_of(subject).documents(member) for passage in own)
    lines = (f"{each.tag and '@'}{each.tag} {each.name} {each.text.strip()}".strip() for each in parts)
    return "\n".join(filter(None, lines)).replace(INHERIT, "").replace(BREAK, "").strip()


class Library:
    """Reads the project's sources, and no library's. It lives as long as its subject, so may not hold it."""

    def __init__(self, subject: Subject) -> None:
        self._catalog = subject.catalog
        self._file = subject.file
        self._module = subject.snapshot.module
        self._sources: dict[str, tuple[Text, list[Declaration]]] = {}
        self._contracts: dict[tuple[Member, JType], Contract] = {}

    def contract(self, member: Member) -> Contract:
        """The line of an inherited clause is that of the member."""
        key = member, member.type
        if key not in self._contracts:
            declared = self._declared(member)
            stateless = not member.static and not self._has_state(member.owner)
            own_words = () if member.static or member.kind == "constructor" else self._words_of(member.owner)
            clauses = []
            documents = self.documents(member)
            for owner, declaration, own in documents:
                if own or declaration.annotations or any(declaration.parameter_annotations):
                    read = read_contract(
                        declaration, own, declared, self._constants(owner, member), own_words, stateless
                    )
                    here = top_level_name(owner) == top_level_name(member.owner)
                    clauses += (
                        read if here else [replace(clause, line=documents[0][1].line) for clause in read]
                    )
            self._contracts[key] = tuple(clauses)
        return self._contracts[key]

    def documents(self, member: Member) -> list[tuple[str, Declaration, list[Passage]]]:
        """Its own declaration and then those that it inherits from, each with the passages that count."""
        member = self._declared(member)
        found: list[tuple[str, Declaration, list[Passage]]] = []
        written: set[tuple[str, str]] = set()
        for owner in self._catalog.ancestry(JType(member.owner)):
            if not (declaration := self._declaration(owner, member)):
                if owner == member.owner:
                    break
                continue
            names = [parameter.name for parameter in declaration.parameters]
            parts = {
                passage: (
                    passage.tag,
                    str(names.index(passage.name)) if passage.name in names else passage.name,
                )
                for passage in declaration.passages()
            }
            found.append(
                (owner, declaration, [passage for passage in parts if parts[passage] not in written])
            )
            written |= {part for passage, part in parts.items() if INHERIT not in passage.text}
            # A comment that does not ask for the inherited one may well be there because the method differs.
            if (
                member.static
                or member.kind != "method"
                or (declaration.comment and "@inheritDoc" not in declaration.comment)
            ):
                break
        return found

    def exception(self, name: str, member: Member) -> JType | None:
        """The class that a name in the member's documentation means."""
        homes = [""] * ("." in name)
        for owner, _, _ in self.documents(member):
            imports = _IMPORT.findall(self._source(owner)[0].content)
            homes += [f"{package}." for package, simple in imports if simple == name]
            homes += [f"{owner}$", f"{top_level_name(owner)}$", owner[: owner.rfind(".") + 1], "java.lang."]
            homes += [f"{package}." for package, simple in imports if simple == "*"]
        self._catalog.prefetch(home + name for home in homes)
        known = (home + name for home in homes if self._catalog.describe(home + name))
        return next(
            (JType(each) for each in known if self._catalog.is_subtype(each, "java.lang.Throwable")), None
        )

    def _declared(self, member: Member) -> Member:
        """With its type variables, whatever a call has filled them with."""
        info = self._catalog.describe(member.owner)
        return next((each for each in (info.members if info else ()) if each == member), member)

    def _declaration(self, owner: str, member: Member) -> Declaration | None:
        info = self._catalog.describe(owner)
        if not info or not (written := self._source(owner)[1]):
            return None
        inherited = (other for other in info.members if _overrides(member, other))
        compiled = member if owner == member.owner else next(inherited, None)
        own = (each for each in written if each.owner == info.nested_name)
        return next((each for each in own if compiled and _declares(each, compiled)), None)

    def _source(self, owner: str) -> tuple[Text, list[Declaration]]:
        top = top_level_name(owner)
        if top not in self._sources:
            path = source_of(top, self._file, self._module)
            own = path == self._file.path
            text = self._file.text if own else self._read(path)
            worth_parsing = any(mark in text.content for mark in ("/**", "///", "@"))
            self._sources[top] = text, declarations(text) if own or worth_parsing else []
        return self._sources[top]

    def _read(self, path: Path | None) -> Text:
        try:
            return read_text(path, self._module.encoding) if path else Text("")
        except UserError:
            return Text("")

    def _has_state(self, owner: str) -> bool:
        infos = filter(None, map(self._catalog.describe, self._catalog.ancestry(JType(owner))))
        return any(member.kind == "field" and not member.static for info in infos for member in info.members)

    def _words_of(self, owner: str) -> set[str]:
        return {
            word
            for name in self._catalog.ancestry(JType(owner))
            for word in words(simple_name(name))
            if word.isalpha()
        }

    def _constants(self, owner: str, member: Member) -> Names:
        """Those of the class, and of the enums that the member takes or gives."""
        catalog = self._catalog

        def find(name: str) -> Term | None:
            qualifier, _, simple = name.rpartition(".")
            if not simple.isupper():
                return None
            for type_ in (
                JType(owner),
                JType(top_level_name(owner)),
                member.type,
                *(p.type for p in member.parameters),
            ):
                info = None if type_.variable or type_.primitive else catalog.describe(type_.name)
                if not info or (qualifier and qualifier.rpartition(".")[2] != info.simple_name):
                    continue
                if simple in info.enum_constants:
                    return constant(Named(simple))
                for field in info.members if type_.name.startswith(top_level_name(owner)) else ():
                    if field.name == simple and field.constant is not None:
                        return constant(plain_value(Constant(field.type, field)))
            return None

        return find


def _declares(declaration: Declaration, member: Member) -> bool:
    if declaration.name != member.name:
        return False
    written = [
        re.sub(r"<.*>|\s", "", each.type).replace("...", "[]").rpartition(".")[2]
        for each in declaration.parameters
    ]
    return written == [simple_name(each.type.erased_name) for each in member.parameters]


def _overrides(member: Member, other: Member) -> bool:
    if (other.kind, other.name, len(other.parameters)) != ("method", member.name, len(member.parameters)):
        return False
    return not other.static and all(
        (theirs.type.variable and not own.type.is_primitive)
        or theirs.type.erased_name == own.type.erased_name
        for own, theirs in zip(member.parameters, other.parameters, strict=True)
    )
