"""What a proof knows of the JDK."""

import re
from collections.abc import Sequence

from branchlight.candidate.arithmetic import FLOATS, SORTS
from branchlight.candidate.types import STRING
from branchlight.solve.equivalence.unknowns import function, not_negative
from branchlight.solve.symbolic.terms import Term
from branchlight.solve.symbolic.tree import IMMUTABLE, Symbol

_MATH = ("java.lang.Math", "java.lang.StrictMath")
_BUFFERS = ("java.lang.StringBuilder", "java.lang.StringBuffer")
_SELF_CONTAINED = re.compile(
    r"java\.lang\.(Object\.<init>|System\.arraycopy|\w+(Exception|Error)\.<init>)"
    r"|java\.util\.(Arrays\.\w+|Objects\.(equals|hashCode|toString))"
)
_NEVER_CALL_BACK = ("requireNonNull", "isNull", "nonNull")


def is_pure(method: Symbol) -> bool:
    """Its result is a primitive that depends on its operands alone, and it changes nothing."""
    # `Boolean.getBoolean` reads a property, and the raw bits of a NaN are not modelled.
    odd = method.name in ("random", "getBoolean") or "Raw" in method.name
    plain = method.owner in (*_MATH, *IMMUTABLE) and method.type in SORTS and not odd
    return plain and (method.name == "equals" or all(each in IMMUTABLE for each in method.parameters))


def is_self_contained(method: Symbol, argument_types: Sequence[str]) -> bool:
    """Whether a call runs only the JDK's own code, which nothing in a project can change."""
    if is_pure(method) or (method.owner == "java.util.Objects" and method.name in _NEVER_CALL_BACK):
        return not any("Supplier" in each for each in method.parameters)
    known = method.owner in (*_MATH, *_BUFFERS, *IMMUTABLE) or _SELF_CONTAINED.fullmatch(
        f"{method.owner}.{method.name}"
    )
    return bool(known) and all(each.replace("[]", "") in (*IMMUTABLE, *_BUFFERS) for each in argument_types)


def total_result(method: Symbol, operands: Sequence[Term]) -> Term | None:
    """Of a pure method that is known never to throw. A receiver comes first."""
    if method.owner == STRING.name and method.name in ("length", "isEmpty"):
        length = not_negative(function("length of a string", "int", operands[0]))
        return length if method.name == "length" else length.eq(0)
    if method.owner in _MATH and method.type in FLOATS:
        return function(method.identity, method.type, *operands)
    return None
