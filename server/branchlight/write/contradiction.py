"""An input on which the code does not do what its documentation says."""

from dataclasses import dataclass

from branchlight.solve.results import Witness
from branchlight.write.expectation import Expectation


@dataclass(frozen=True, slots=True)
class Contradiction:
    witness: Witness
    """The input, and what the code did with it. With no other goal, its goal is the method that it calls."""
    sentence: str
    """What the documentation says, as plain text on one line."""
    line: int
    """Of the sentence in the file under test or, if it is elsewhere, of the method."""
    expectation: Expectation
    """What a test that follows the documentation asserts. Its origin says who read the sentence."""
    expected: str = ""
    """The same in words, where those made from the expectation would mislead: "returns at least 0"."""
