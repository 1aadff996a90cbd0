"""The part of Java's type rules that decides how code has to be written."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from branchlight.candidate.types import BOXES, OBJECT, JType, Member, has_variable, parse_descriptor
from branchlight.solve.subject import Subject

ANY = replace(OBJECT, wildcard="extends")

_WIDENS_TO = {
    "byte": "short int long float double",
    "short": "int long float double",
    "char": "int long float double",
    "int": "long float double",
    "long": "float double",
    "float": "double",
}
_ARRAY_SUPERTYPES = (OBJECT.name, "java.lang.Cloneable", "java.io.Serializable")
_EXCEPTION, _THROWABLE = "java.lang.Exception", "java.lang.Throwable"


def erased(type_: JType) -> JType:
    return JType(OBJECT.name if type_.variable else type_.name, dimensions=type_.dimensions)


def bound(type_: JType) -> JType:
    """A wildcard's bound, as the type of a value that goes in."""
    return replace(type_, wildcard="") if type_.wildcard else type_


def descriptor_types(member: Member) -> list[JType]:
    """The erased parameter types, and last the result's."""
    return list(parse_descriptor(member.descriptor)[-len(member.parameters) - 1 :])


def erased_parameters(member: Member) -> list[JType]:
    return [
        declared if parameter.type.variable else erased(parameter.type)
        for parameter, declared in zip(member.parameters, descriptor_types(member), strict=False)
    ]


class StaticTypes:
    """As seen from a test in the subject's package. An argument type of None stands for `null`."""

    def __init__(self, subject: Subject) -> None:
        self._catalog = subject.catalog
        self._package = subject.file.package

    def can_name(self, type_: JType) -> bool:
        return self._catalog.accessible(type_, self._package)

    def nameable(self, type_: JType, having: Iterable[Member] = ()) -> JType:
        """The type, or else its nearest supertype that a test can name, if possible one with the members."""
        if type_.variable:
            return erased(type_)
        if not self.can_name(JType(type_.name)):
            ancestors = self._catalog.ancestry(JType(type_.name, type_.arguments)).values()
            named = [each for each in ancestors if self.can_name(erased(each)) and each.name != OBJECT.name]
            fitting = [each for each in named if all(self.find(each, member) for member in having)]
            nearest = (fitting or named or [OBJECT])[0]
            type_ = replace(nearest, dimensions=type_.dimensions, wildcard=type_.wildcard)
        arguments = (
            ANY if each.variable or not self.can_name(erased(each)) else self.nameable(each)
            for each in type_.arguments
        )
        return replace(type_, arguments=tuple(arguments)) if type_.arguments else type_

    def is_generic(self, name: str) -> bool:
        info = None if name in BOXES else self._catalog.describe(name)
        return bool(info and info.type_parameters)

    def is_raw(self, type_: JType) -> bool:
        return any(map(self.is_raw, type_.arguments)) if type_.arguments else self.is_generic(type_.name)

    def readable(self, type_: JType) -> JType:
        """A raw type, as the one with wildcards that it can be assigned to."""
        info = self._catalog.describe(type_.name) if self.is_generic(type_.name) else None
        if info and not type_.arguments:
            return replace(type_, arguments=(ANY,) * len(info.type_parameters))
        return type_

    def creatable(self, type_: JType) -> JType:
        """With a definite type for each wildcard and each missing argument, where one meets the bounds."""
        info = self._catalog.describe(type_.name) if self.is_generic(type_.name) else None
        if not info:
            return type_
        arguments = []
        for parameter, given in zip(info.type_parameters, self.readable(type_).arguments, strict=False):
            limits = [limit for limit in parameter.bounds if limit != OBJECT]
            if given == ANY and limits:
                if len(limits) > 1 or has_variable(limits[0]) or not self.can_name(limits[0]):
                    return type_
                given = limits[0]
            if given.wildcard and self.is_raw(bound(given)):
                return type_
            arguments.append(bound(given))
        return replace(type_, arguments=tuple(arguments))

    def find(self, owner: JType, wanted: Member) -> Member | None:
        """The member as the type has it: perhaps overridden, and with type arguments filled in."""
        if owner.dimensions or owner.is_primitive:
            return None
        signature = wanted.descriptor.rpartition(")")[0]
        found = (
            member
            for member in self._catalog.named(bound(owner), wanted.name)
            if member.kind == wanted.kind
            and member.descriptor.rpartition(")")[0] == signature
            and self._catalog.accessible(member, self._package)
        )
        return next(found, None)

    def is_subtype(self, type_: JType, of: JType) -> bool:
        """By erasure. A primitive is a subtype of those that it widens to."""
        if type_.is_primitive or of.is_primitive:
            both = type_.is_primitive and of.is_primitive
            return both and of.name in (type_.name, *_WIDENS_TO.get(type_.name, "").split())
        if type_.dimensions > of.dimensions:
            return of.name in _ARRAY_SUPERTYPES
        if type_.name in BOXES or of.name in BOXES:
            return type_.erased_name == of.erased_name
        return type_.dimensions == of.dimensions and self._catalog.is_subtype(type_.name, of.name)

    def rivals(self, owner: JType, member: Member) -> list[Member]:
        """The other overloads that the same call could mean."""
        own = erased_parameters(member), descriptor_types(member)[:-1]
        return [
            other
            for other in self._catalog.named(bound(owner), member.name)
            if other.kind == member.kind
            and (other.varargs or member.varargs or len(other.parameters) == len(member.parameters))
            and self._catalog.accessible(other, self._package)
            and erased_parameters(other) != own[0]
            and descriptor_types(other)[:-1] != own[1]
        ]

    def selects(self, member: Member, rivals: Sequence[Member], arguments: Sequence[JType | None]) -> bool:
        """Whether javac picks the member, for arguments that are not spread (JLS 15.12.2)."""
        own = erased_parameters(member)
        for boxing in (False, True):
            others = [p for p in map(erased_parameters, rivals) if self._applies(arguments, p, boxing)]
            if self._applies(arguments, own, boxing):
                return all(self._applies(own, other, boxing=False) for other in others)
            if others:
                return False
        return False

    def can_spread(self, member: Member, rivals: Sequence[Member], arguments: Sequence[JType | None]) -> bool:
        """Whether the member is still the only one that applies when its last array is written out."""
        for other in (member, *rivals):
            parameters = erased_parameters(other)
            if self._applies(arguments, parameters, boxing=True):
                return False
            if other is not member and other.varargs:
                spread = parameters[:-1] + [parameters[-1].element] * (len(arguments) - len(parameters) + 1)
                if self._applies(arguments, spread, boxing=True):
                    return False
        return True

    def _applies(self, arguments: Sequence[JType | None], parameters: Sequence[JType], boxing: bool) -> bool:
        def fits(argument: JType | None, parameter: JType) -> bool:
            if argument is None:
                return not parameter.is_primitive
            if boxing and argument.primitive and argument.is_primitive != parameter.is_primitive:
                argument = JType(BOXES[argument.name] if argument.is_primitive else argument.primitive)
            return self.is_subtype(argument, parameter)

        return len(arguments) == len(parameters) and all(map(fits, arguments, parameters))

    def throws_clause(self, thrown: Iterable[JType]) -> JType | None:
        """The one exception that a test has to declare."""
        checked = {
            _EXCEPTION if each.variable else self.nameable(each).name
            for each in thrown
            if each.variable
            or not any(
                self._catalog.is_subtype(each.name, f"java.lang.{n}") for n in ("RuntimeException", "Error")
            )
        }
        options = (*sorted(checked), _EXCEPTION, _THROWABLE) if checked else ()
        covering = (name for name in options if all(self._catalog.is_subtype(each, name) for each in checked))
        return next(map(JType, covering), None)
