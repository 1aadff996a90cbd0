"""The unknown values and functions that both revisions share, by name.

The world is one value that stands for the heap and all that is outside the JVM. What is not modelled is an
unknown function of the world and its operands, which gives the next world. So two revisions end in the same
world only by doing the same things.
"""

from branchlight.candidate.arithmetic import zero
from branchlight.solve.symbolic.terms import Term, Variable, unknown_function

THIS, WORLD = "this", "the world"
"""The names of two variables that the source does not declare."""
WORLD_SORT = "long"


def variable(name: str, sort: str) -> Variable:
    return Variable(f"{sort} {name}", sort, zero(sort))


def function(name: str, sort: str, *operands: Term) -> Term:
    return unknown_function(name, sort, *operands) if operands else variable(name, sort)


def not_negative(number: Term) -> Term:
    return number & 0x7FFFFFFF
