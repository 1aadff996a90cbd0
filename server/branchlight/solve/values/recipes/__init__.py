"""How to build and drive the types of libraries, one file for each."""

from branchlight.candidate.types import Member
from branchlight.solve.values.recipes import (
    jdk,
    reactor,
    servlet,
    spring_data,
    spring_retry,
    spring_security,
    spring_web,
)
from branchlight.solve.values.recipes.model import Sample

_LIBRARIES = [
    each.LIBRARY for each in (jdk, reactor, servlet, spring_data, spring_retry, spring_security, spring_web)
]

RECIPES = {name: recipes for library in _LIBRARIES for name, recipes in library.values.items()}
DRIVERS = {name: methods for library in _LIBRARIES for name, methods in library.drivers.items()}
SETTERS = {getter: setter for library in _LIBRARIES for getter, setter in library.setters.items()}
READINGS = {name: getters for library in _LIBRARIES for name, getters in library.readings.items()}
HOLDERS = [holder for library in _LIBRARIES for holder in library.holders]

_SAMPLES: dict[tuple[str, str], tuple[Sample, ...]] = {
    recipe.parts[:2]: recipe.samples for each in RECIPES.values() for recipe in each if recipe.samples
}
_SAMPLED = set(_SAMPLES)
_SAMPLED |= {recipe.parts[:2] for recipe in jdk.DECLARED.values()}
_JAVAX = """accessibility annotation.processing crypto imageio lang.model management naming net print rmi
    script security.auth security.cert security.sasl smartcardio sound sql swing tools transaction.xa xml"""
_JDK_PREFIXES = (
    "java.",
    "jdk.",
    "sun.",
    "org.w3c.",
    "org.xml.",
    *(f"javax.{each}." for each in _JAVAX.split()),
)


def is_jdk(name: str) -> bool:
    return name.startswith(_JDK_PREFIXES)


def samples_of(member: Member) -> tuple[Sample, ...]:
    return _SAMPLES.get((member.owner, member.name), ())


def is_sampled(member: Member) -> bool:
    """Its arguments are as plain as they get already: the year 0 is not plainer than 2024."""
    return (member.owner, member.name) in _SAMPLED
