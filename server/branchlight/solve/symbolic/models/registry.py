"""Where the models of library methods are listed. A signature is written as `indexOf(String,int)`."""

from collections.abc import Callable
from typing import Any, TypeVar

from branchlight.solve.symbolic.terms import Term
from branchlight.solve.symbolic.values import Datum

Model = Callable[..., Datum]
"""Takes the run, the receiver if there is one, and the arguments."""

MODELS: dict[str, Model] = {}
EXACT: dict[str, Callable[..., Term]] = {}
"""Static methods over primitives, right for every argument and never throwing: all that a proof may use."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


def model(owner: str, *signatures: str) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        MODELS.update((f"{owner}.{signature}", function) for signature in signatures)
        return function

    return register


def exact(owner: str, *signatures: str) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        EXACT.update((f"{owner}.{signature}", function) for signature in signatures)
        model(owner, *signatures)(lambda _run, *arguments: function(*arguments))
        return function

    return register


def over(template: str, sorts: str) -> list[str]:
    """`over("abs(#)", "int long")` gives `abs(int)` and `abs(long)`."""
    return [template.replace("#", sort) for sort in sorts.split()]
