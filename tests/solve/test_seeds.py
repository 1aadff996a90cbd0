import math
import re
import struct
from random import Random

import pytest

from branchlight.candidate.arithmetic import WIDTHS
from branchlight.candidate.types import STRING, JType
from branchlight.solve.values import regex_sample, seeds
from branchlight.solve.values.literals import Literals, number


def test_literals_are_read_from_code_and_from_javadoc():
    found = seeds.scan(
        r"""/** trim("  a ") = "a", and {@code yes} too. */
        if (c == '\n' || s.equals("q\"\u0041\101") || n == 0x1F || n > 1_000L || x < 2.5e3 || v2 == 0) {}""",
        Random(0),
    )
    assert found.strings == ["  a ", "a", "yes", "\n", 'q"AA']
    assert (found.wholes, found.reals) == ([31, 1000, 0], [2500.0])


def test_text_beyond_the_basic_plane_becomes_two_units():
    assert seeds.scan('"🎂"', Random(0)).strings == ["\ud83c\udf82"]


def test_types_that_the_code_asks_about_are_resolved():
    java = (
        "if (o instanceof Entry e) {} else if (o instanceof int[]) {} x = (Date) o; c == Long.class; (Gone) o"
    )
    assert seeds.tested_types(java, ["java.util.Map$Entry", "java.util.Date"]) == [
        JType("java.util.Map$Entry"),
        JType("int", dimensions=1),
        JType("java.util.Date"),
        JType("java.lang.Long"),
    ]


@pytest.mark.parametrize(
    "pattern",
    [
        r"[A-Z]{2}\d{4}-(red|green)",
        r"^\w+@\w+\.(?:com|org)$",
        r"(\+|-)?\d+(\.\d{1,2})?",
        r"[^,\s]+,\s*x",
        r"(?i)a{2,}b*?\x41",
    ],
)
def test_samples_match_their_regular_expression(pattern):
    rng = Random(1)
    for _ in range(50):
        text = regex_sample.sample(pattern, rng)
        assert re.fullmatch(pattern, text), text


def test_any_text_can_be_sampled_as_a_regular_expression():
    rng = Random(2)
    for _ in range(3000):
        pattern = "".join(rng.choices("()[]{}|\\^$*+?-,.a19pdux", k=rng.randint(0, 14)))
        assert len(regex_sample.sample(pattern, rng)) <= 400


@pytest.mark.parametrize(
    ("type_", "given", "expected"),
    [
        ("byte", 200, -56),
        ("int", 2**31, -(2**31)),
        ("char", -1, 0xFFFF),
        ("float", 1e300, math.inf),
        ("long", math.nan, 0),
    ],
)
def test_numbers_narrow_as_in_java(type_, given, expected):
    assert number(JType(type_), given).value == expected


@pytest.mark.parametrize("type_", [*WIDTHS, "float", "double", STRING.name])
def test_varied_literals_stay_values_of_their_type(type_):
    rng = Random(3)
    mentioned = seeds.scan('"ü🎂" 99999999999999999999999 1e999', rng)
    literals = Literals(seeds.SeedBank(mentioned, mentioned, ()), rng)
    literal = literals.fresh(JType(type_))
    for _ in range(2000):
        literal = literals.vary(literal)
        value = literal.value
        if type_ in WIDTHS and type_ != "char":
            assert type(value) is int and -(2 ** (WIDTHS[type_] - 1)) <= value < 2 ** (WIDTHS[type_] - 1)
        elif type_ == "char":
            assert type(value) is int and 0 <= value <= 0xFFFF
        elif type_ == "float":
            assert math.isnan(value) or struct.unpack("f", struct.pack("f", value)) == (value,)
        elif type_ == "double":
            assert type(value) is float
        else:
            assert max(value, default="a") <= "\uffff"
