"""Has the JVM vary a near miss's constants, in the time that it would spend waiting for the next batch."""

import math
from collections.abc import Iterator
from random import Random
from typing import TypeVar

from branchlight.candidate.nodes import Candidate, Literal
from branchlight.candidate.tree import Place, put
from branchlight.jvm.sandbox.fuzzing import Fuzzed, Fuzzing
from branchlight.solve.archive import Archive
from branchlight.solve.goals import bits
from branchlight.solve.search.frontier import Frontier
from branchlight.solve.values.literals import number
from branchlight.solve.values.seeds import SeedBank

_T = TypeVar("_T")

_MOST_HOLES = 40
_SEEDS_A_CIRCLE = 40
_LONGEST_SEED = 60
_LARGEST_WHOLE = 2**63 - 1


def fuzzing_for(
    frontier: Frontier,
    archive: Archive,
    watched: int,
    seeds: SeedBank,
    seconds: tuple[float, float],
    rng: Random,
) -> Fuzzing | None:
    """For one of the watched goals that some candidate has come near, the least tried ones first.

    It gets the second of the `seconds` if the call has only constants, which leave breeding no shape.
    """
    near = [each for each in map(frontier.populations.__getitem__, bits(watched)) if each.members]
    if not near:
        return None
    (population,) = rng.choices(near, [1 / (1 + each.fuzzings) for each in near])
    population.fuzzings += 1
    parent = population.choose(rng).parent
    holes: dict[int, list[Place]] = {}
    for place in parent.places:
        if isinstance(place.value, Literal):
            holes.setdefault(id(place.value), []).append(place)
    if not holes:
        return None
    circles = seeds.method, seeds.file, seeds.learned, seeds.neighbours
    strings = [
        each for circle in circles for each in _some(circle.strings, rng) if len(each) <= _LONGEST_SEED
    ]
    wholes = [each for circle in circles for each in _some(circle.wholes, rng) if abs(each) <= _LARGEST_WHOLE]
    return Fuzzing(
        parent.candidate,
        list(holes.values())[-_MOST_HOLES:],
        watched & ~archive.clean,
        watched & ~archive.taken,
        {each.probe: each.least for each in near if math.isfinite(each.least)},
        [*strings, *seeds.themes],
        [*wholes, *_some(seeds.file.reals, rng)],
        rng.getrandbits(62),
        seconds[all(isinstance(place.value, Literal) for place in parent.places)],
    )


def candidates_of(fuzzing: Fuzzing, fuzzed: Fuzzed) -> Iterator[Candidate]:
    for values in fuzzed.found:
        candidate = fuzzing.candidate
        for places, value in zip(fuzzing.holes, values, strict=True):
            type_ = places[0].value.type
            literal = Literal(type_, value) if isinstance(value, str) else number(type_, value)
            for place in places if literal != places[0].value else ():
                candidate = put(candidate, place.route, literal)
        yield candidate


def _some(values: list[_T], rng: Random) -> list[_T]:
    return rng.sample(values, min(len(values), _SEEDS_A_CIRCLE))
