"""What running the variants of a candidate shows. Contrast.java writes it."""

from dataclasses import dataclass

from branchlight.candidate.nodes import Candidate
from branchlight.jvm.outcome import Observation
from branchlight.jvm.sandbox.wire_observations import ObservationDecoder
from branchlight.jvm.worker.process import Message

Variant = Candidate | int
"""Another candidate, or the same with the condition of this probe made to go the other way."""


@dataclass(frozen=True, slots=True)
class Contrast:
    control: Observation
    """The candidate itself. Unless details were asked for, it and the rivals have only their endings."""
    rivals: tuple[Observation | None, ...]
    """For each variant: None if no test could tell it from the candidate."""
    emptier: tuple[bool, ...]
    """For each: whether a test would see more nulls."""


def decode_contrast(answer: Message, decoder: ObservationDecoder) -> Contrast | None:
    """None if the candidate did not come to an end of its own, or a variant ended the JVM."""
    if "rivals" not in answer:
        return None
    rivals = tuple(rival and decoder.sample(rival) for rival in answer["rivals"])
    return Contrast(decoder.sample(answer.get("control", answer)), rivals, tuple(answer["emptier"]))
