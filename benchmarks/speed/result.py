"""One row of the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    measure: str
    ours: str
    beside: str
    target: str
    met: bool
    details: str


def p95(values: Sequence[float]) -> float:
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]


def shown(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.5 else f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def listed(values: Sequence[float]) -> str:
    return ", ".join(map(shown, values))


def against(measure: str, ours: float, other: tuple[str, float], factor: int, details: str) -> Result:
    name, theirs = other
    beside = f"{name}, {shown(theirs)}: {theirs / ours:.1f} times as long"
    target = f"{factor} times faster" if factor > 1 else "as fast"
    return Result(measure, shown(ours), beside, target, theirs >= factor * ours, details)
