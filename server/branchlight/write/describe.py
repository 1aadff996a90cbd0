"""A witness in plain text, for hover, `explain` and findings."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from branchlight.jvm.candidate import Candidate
    from branchlight.solve.results import Witness
    from branchlight.solve.subject import Subject


@dataclass(frozen=True, slots=True)
class Description:
    """Each part is one line. It holds the user's own text, so escape it for Markdown or HTML."""

    path: str
    """`age < 0: false; age < 18: true`"""
    inputs: str
    """`age = 17`, or `none`"""
    outcome: str
    """`returns 2`"""


def describe(subject: Subject, witness: Witness) -> Description:
    raise NotImplementedError


def describe_inputs(subject: Subject, candidate: Candidate) -> str:
    raise NotImplementedError
