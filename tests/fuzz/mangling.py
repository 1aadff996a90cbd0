"""Sound inputs, damaged at random. BRANCHLIGHT_TEST_SCALE and BRANCHLIGHT_TEST_SEED widen the search."""

import re
from random import Random

from tests.support import SCALE, SEED

_PIECE = re.compile(r"\w+|\s+|.")
_AWKWARD = [
    *"(){}[]<>\"'`\\,.:;=-+*/%&|!?@#^_\n\r\t\0\u00b2\u0663\u00e9\u2028\u2029\u27e8\u27e9\U0001f600",
    *("", "0", "-1", "1e999", "0x", "0x1p3", "09", "1_", "1.", "9" * 30, "9" * 400, "9" * 5000, "null"),
    *("\\u", "\\u0022", "\\u000a", "//", "/*", '"""', "(" * 400, "[" * 400, "-" * 400, "not " * 400),
]


def mangled(samples, count):
    """Pairs of a sample's index and its text after a few cuts, repeats and grafts from the other samples."""
    rng = Random(SEED)
    split = [_PIECE.findall(sample) for sample in samples]
    for _ in range(count * SCALE):
        index = rng.randrange(len(split))
        pieces = list(split[index])
        for _ in range(rng.choice((1, 1, 2, 4))):
            at, width = rng.randint(0, len(pieces)), rng.choice((0, 1, 1, 2, 6))
            donor = rng.choice(split)
            start = rng.randrange(len(donor))
            grafts = ([], pieces[at : at + width] * 2, donor[start : start + rng.choice((1, 3, 9))])
            pieces[at : at + width] = rng.choice([*grafts, [rng.choice(_AWKWARD)], [rng.choice(_AWKWARD)]])
        yield index, "".join(pieces)
