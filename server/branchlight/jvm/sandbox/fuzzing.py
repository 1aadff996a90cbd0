"""Asks the sandbox's JVM to vary a candidate's constants by itself. Fuzzer.java reads what this writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from branchlight.candidate.nodes import Candidate, Literal
from branchlight.candidate.tree import Place
from branchlight.jvm.sandbox.wire import Encoder, code_units, plain_value
from branchlight.jvm.worker.process import Message

Constant = bool | int | float | str


@dataclass(frozen=True, slots=True)
class Fuzzing:
    candidate: Candidate
    holes: Sequence[Sequence[Place]]
    """Each has the places of one literal, which stay equal."""
    wanted: int
    """The probes for which it reports a run that returns, or throws on purpose."""
    untaken: int
    """Those for which it reports a crash too."""
    least: Mapping[int, float]
    """The distances to beat."""
    strings: Sequence[str]
    numbers: Sequence[float]
    seed: int
    seconds: float
    runs: int = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Fuzzed:
    runs: int
    found: Sequence[Sequence[Constant]]
    """Each has a value for every hole."""


def encode_fuzzing(fuzzing: Fuzzing, encoder: Encoder) -> Message:
    literals = [place.value for place, *_ in fuzzing.holes if isinstance(place.value, Literal)]
    return {
        "candidate": encoder.with_holes(fuzzing.candidate, literals),
        "kinds": [each.type.primitive or "String" for each in literals],
        "values": list(map(plain_value, literals)),
        "wanted": f"{fuzzing.wanted:x}",
        "untaken": f"{fuzzing.untaken:x}",
        "least": list(fuzzing.least.items()),
        "strings": [*fuzzing.strings, "a"],
        "numbers": [*fuzzing.numbers, 0],
        "seed": fuzzing.seed,
        "millis": round(1000 * fuzzing.seconds),
        "runs": fuzzing.runs,
    }


def decode_fuzzed(answer: Message) -> Fuzzed:
    """One that was skipped, or ended the JVM, has found nothing."""
    found = answer.get("found", ())
    return Fuzzed(
        answer.get("runs", 0), [[code_units(v) if isinstance(v, str) else v for v in each] for each in found]
    )
