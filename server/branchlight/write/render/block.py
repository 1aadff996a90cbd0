"""The body of one test method, while it is being written."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from itertools import count

from branchlight.candidate.nodes import Literal
from branchlight.candidate.types import JType
from branchlight.project.modules import Framework
from branchlight.solve.subject import Subject
from branchlight.source.identifiers import camel
from branchlight.write.english.inputs import Declared, Done, Statement
from branchlight.write.english.words import KEYWORDS
from branchlight.write.render import literals
from branchlight.write.render.layout import SPACE, Line, assignment, flat, listed
from branchlight.write.render.scope import Scope
from branchlight.write.render.static_types import StaticTypes, erased

_ORDINALS = ("other", "third", "fourth", "fifth")
_PACKAGE_ROOTS = ("java", "org", "com")  # a variable would hide them


class Explicitness(IntEnum):
    """When javac or the JVM rejects a test, it is written again more explicitly."""

    NATURAL = 0
    EXPLICIT = 1
    """Every object has a variable and every argument its parameter's type, so nothing is inferred."""
    RAW = 2
    """As explicit, without generics."""


@dataclass(frozen=True, slots=True)
class Expression:
    code: str
    type: JType | None
    """Its static type. None for `null`."""
    operand: bool = True
    """It needs no parentheses after a cast or before a dot."""
    arguments: tuple[str, ...] | None = None
    """If it is a call of a constructor."""

    @property
    def enclosed(self) -> str:
        return self.code if self.operand else f"({self.code})"


class Block:
    def __init__(
        self, subject: Subject, scope: Scope, framework: Framework, explicitness: Explicitness
    ) -> None:
        self.scope = scope
        self.catalog = subject.catalog
        self.types = StaticTypes(subject)
        self.framework = framework
        self.explicitness = explicitness
        self.release = subject.snapshot.module.release or subject.snapshot.jdk.major
        self.lines: list[Line] = []
        self.prologue: list[str] = []
        self.cleanup: list[str] = []
        """If there are any, `lines` go in a try statement after `prologue`, and these in its finally."""
        self.resources: dict[str, tuple[str, str]] = {}
        """What that try statement opens: by a mocked class, the variable and its declaration."""
        self.summary: list[Statement] = []
        """The statements without their types, for people."""
        self.parameters: list[str] = []
        self.thrown: list[JType] = []
        self.warnings: set[str] = set()
        self._names: set[str] = set()
        self._subject = subject
        self._source = subject.file.text.content

    def sibling(self) -> "Block":
        """For another method of the same class."""
        return Block(self._subject, self.scope, self.framework, Explicitness.NATURAL)

    def head(self, title: str) -> list[Line]:
        """The warnings that the method suppresses, and its first line. `title` is `void setUp` or such."""
        thrown = self.types.throws_clause(self.thrown)
        closing = f"){SPACE}throws {self.scope.type(thrown)} {{" if thrown else ") {"
        names = ", ".join(f'"{warning}"' for warning in sorted(self.warnings))
        suppressed = Line(f"@SuppressWarnings({'{' + names + '}' if len(self.warnings) > 1 else names})")
        return [*[suppressed] * bool(names), Line(listed(f"{title}(", self.parameters, closing))]

    def field(self, name: str) -> str:
        """How to name a field of the test class. An argument's variable may have the name already."""
        taken = name in self._names
        self._names.add(name)
        return f"this.{name}" if taken else name

    def mentions(self, name: str) -> bool:
        """Whether the file under test does."""
        return name in self._source

    def reserve(self, wanted: str) -> str:
        """A name for a variable."""
        if wanted in KEYWORDS or wanted in _PACKAGE_ROOTS:
            wanted = camel(["the", wanted])
        choices = (camel([ordinal, wanted]) for ordinal in _ORDINALS)
        name = next((name for name in (wanted, *choices) if name not in self._names), None)
        name = name or next(name for n in count(6) if (name := f"{wanted}{n}") not in self._names)
        self._names.add(name)
        return name

    def release_names(self, names: Iterable[str]) -> None:
        self._names.difference_update(names)

    def is_free(self, name: str) -> bool:
        return name not in self._names

    def type(self, type_: JType) -> str:
        type_ = erased(type_) if self.explicitness == Explicitness.RAW else type_
        if self.types.is_raw(type_):
            self.warnings |= {"rawtypes", "unchecked"}
        return self.scope.type(type_)

    def class_literal(self, type_: JType) -> str:
        return f"{self.scope.type(erased(type_))}.class"

    def static(self, owner: str, member: str) -> str:
        return f"{self.scope.class_name(owner)}.{member}"

    def literal(self, literal: Literal, cast: bool = True) -> Expression:
        # A letter that the source itself holds is safe to write as it is.
        name, plain = self.scope.class_name, self._source
        if isinstance(literal.value, str):
            code = literals.string(literal.value, self.release, name, plain)
            return Expression(code, literal.type, operand=" + " not in flat(code))
        kind = literal.type.primitive
        assert kind
        code = literals.primitive(kind, literal.value, name, plain, cast)
        return Expression(code, JType(kind), operand=kind == "char" or not (code[0] == "-" or " " in code))

    def said(self, literal: Literal) -> str:
        """For people: a string in one piece, and a number with no cast."""
        if isinstance(literal.value, str):
            return literals.quoted(literal.value, self._source)
        return self.literal(literal, cast=False).code

    def cast(self, value: Expression, to: JType) -> Expression:
        if value.type and value.type.is_primitive and not to.is_primitive and to.primitive:
            return Expression(f"{self.static(to.name, 'valueOf')}({value.code})", to)
        return Expression(f"({self.type(to)}) {value.enclosed}", to, operand=False)

    def declare(self, type_: JType, name: str, code: str, summary: str | None = None) -> Expression:
        self.lines.append(Line(assignment(f"{self.type(type_)} {name}", code)))
        self.summary.append(Declared(name, summary or flat(code)))
        return Expression(name, erased(type_) if self.explicitness == Explicitness.RAW else type_)

    def declare_generic(self, type_: JType, name: str, code: str) -> Expression:
        """With its type arguments even in a raw test, for a variable that is of no use without them."""
        self.type(type_)  # for its warnings
        self.lines.append(Line(assignment(f"{self.scope.type(type_)} {name}", code)))
        return Expression(name, type_)

    def hold(self, type_: JType, name: str, value: Expression) -> Expression:
        """As `declare`, and notes what a new object is made of."""
        variable = self.declare(type_, name, value.code)
        if value.arguments is not None and value.type:
            made = self.scope.class_name(value.type.name)
            self.summary[-1] = Declared(name, flat(value.code), made, value.arguments)
        return variable

    def run(self, code: str, summary: str | Done | None = None) -> None:
        self.lines.append(Line(code + ";"))
        self.summary.append(summary if isinstance(summary, Done) else Done(summary or flat(code)))
