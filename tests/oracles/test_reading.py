"""What sentences are taken to say. Each case is a comment, a call, what it did, and the ruling."""

import re

import pytest

from branchlight.candidate.nodes import Call, Candidate, Items, Null
from branchlight.jvm.outcome import Observation, SeenItems, SeenNull, Thrown
from branchlight.solve.spec.contract import Returns, Throws
from branchlight.solve.spec.java import read_java
from branchlight.solve.spec.javadoc import passages
from branchlight.solve.spec.judge import Ruling
from branchlight.solve.spec.plain import value_for
from branchlight.write.comment import Comment
from branchlight.write.review.doubts import doubt
from branchlight.write.review.restate import renamed
from tests.oracles.contracts import contract_of

# `=`: the documentation decides this outcome. `!`: it contradicts it. `?`: it says nothing.
CASES = r"""
int f(int n, int max): @throws IllegalArgumentException if {@code n} is negative.
    = -1, 5 -> IllegalArgumentException
    ! -1, 5 -> 3
    ? 0, 5 -> IllegalArgumentException
int f(int n, int max): @throws IllegalStateException when <code>max</code> &gt; 4 or n is at least max
    = 1, 5 -> IllegalStateException
    ! 3, 3 -> 0
    ? 2, 3 -> 0
int f(int n, int max): @throws IllegalArgumentException if n is negative and max is zero
    ! -1, 0 -> 1
    ? -1, 5 -> 1
int f(int n, int max): @throws IllegalArgumentException if n is odd and max is zero or n is 7
    ? 7, 1 -> 1
int f(int n): @throws IllegalArgumentException if n is negative, unless lenient
    ? -1 -> 1
int f(int n): @throws IllegalArgumentException if the result is negative
    ? -1 -> 1
int f(int n): @throws IllegalArgumentException if n is not 1, 2 or 4
    ! 3 -> 1
    ? 2 -> 1
int f(int month): @param month from 1 to 12 \n @throws IllegalArgumentException if month is out of range
    ! 13 -> 1
    ? 12 -> 1
int f(double p): @throws IllegalArgumentException if p is outside the range [0, 1)
    ! 1.0 -> 1
    ? 0.0 -> 1
    ? Double.NaN -> 1
int f(int n, int low, int high): @throws IllegalArgumentException if n is not between low and high
    ! 9, 1, 5 -> 1
    ? 5, 1, 5 -> IllegalArgumentException
int f(int count): @param count must not be negative
    = -1 -> IllegalArgumentException
    ? -1 -> 3
int f(String text, String key): @throws NullPointerException if either argument is null
    = "a", null -> NullPointerException
    ! null, "a" -> 0
int f(String text): @throws IllegalArgumentException if text is null, or the queue is full or empty
    ! null -> NullPointerException
    ? "" -> 0
int f(String name): @throws IllegalArgumentException if name is longer than 3 characters
    ! "abcd" -> 0
    ? "abc" -> 0
int f(int[] a, int[] b): @throws IllegalArgumentException if the arrays differ in length
    ! {1}, {1, 2} -> 0
int f(int[] a): @throws IllegalArgumentException if any element is negative
    ! {1, -2} -> 0
    ? {1, 2} -> 0
int f(int[] src, int n): @throws NullPointerException if src is null
    ! null, 2 -> 0
    ? null, 0 -> 0
int f(int[] v): @param v a vector \n @throws ArithmeticException if v is the null vector
    ? null -> NullPointerException
int f(int[] v): @throws IllegalArgumentException if v is the null value
    ! null -> 0
int f(int millis): @throws IllegalArgumentException if millis is over 10 seconds
    ? 11 -> 0
String f(String str): @return the trimmed text, {@code null} if null String input
    = null -> null
    ! null -> ""
String f(String str): @return the trimmed text, or null if it is empty
    ? "" -> ""
String f(String s): A null or empty String returns "".
    ! null -> null
    = "" -> ""
int f(int[] values, int key): @return the index of the first occurrence of key, or -1 if not found
    = {4, 5}, 6 -> -1
    ! {4, 5}, 5 -> -1
    ! {5, 5}, 5 -> 1
int f(String text, String... parts): @return the index of any of the parts, -1 if no match
    ? "abc", {"a"} -> 0
boolean f(int age): @return {@code true} if age is 18 or more
    ! 18 -> false
    ! 17 -> true
    = 17 -> false
boolean f(String[] all): @return true if none of the texts are empty or null
    ? null -> false
boolean f(String s): @return true if only contains letters and space
    ? "a b" -> true
char f(int score): @return 'A' if score >= 90, 'B' if score >= 80, otherwise 'F'
    ! 90 -> 'B'
    = 80 -> 'B'
    ! 79 -> 'B'
int f(int a, int b): @return the larger of a and b
    ! 1, 2 -> 1
int f(int a, int b): @return {@code a + b}
    ? Integer.MAX_VALUE, 1 -> Integer.MIN_VALUE
int f(int n): @return a value between 0 and 100, or -1 if there is no estimate
    ! 3 -> 101
    ? 3 -> -1
int f(int a, int b): @return the days between a and b
    ? 10, 12 -> 2
String f(String s): @param s the text, not null \n @return the key, never null
    ! "a" -> null
    ? null -> null
@NonNull String f(@Nullable String s): Has annotations.
    ! "a" -> null
    ! null -> NullPointerException
String f(String s, int n): A.f(null, *) = null \n f("abc", 2) = "ab" \n f("a", -1) = IllegalStateException
    ! null, 3 -> ""
    = "abc", 2 -> "ab"
    ! "a", -1 -> ""
String f(String s): f("a") = "A" (except in Turkish) \n f("b") returns "B" if upper case is on
    ? "a" -> "x"
    ? "b" -> "x"
String[] f(String s): {@code f("a b")} gives ["a", "b"].
    ! "a b" -> {"a"}
double f(double x): f(2) = 1.41
    ? 2 -> 1.4142
    ! 2 -> 1.5
String f(int n): <table><tr><td>4</td><td>"IV"</td></tr></table>
    = 4 -> "IV"
"""


def cases():
    for block in re.split(r"\n(?=\S)", CASES.strip()):
        heading, *calls = block.split("\n    ")
        yield from (pytest.param(heading, call, id=f"{heading[:60]} {call}") for call in calls)


def seen_as(value):
    if isinstance(value, Items):
        return SeenItems("array", value.type, len(value.items), tuple(map(seen_as, value.items)))
    return SeenNull() if isinstance(value, Null) else value


@pytest.mark.parametrize(("heading", "call"), list(cases()))
def test_ruling(heading, call):
    signature, comment = heading.split(": ", 1)
    member, contract = contract_of(signature, comment.replace(" \\n ", "\n * "))
    given, outcome = call[2:].split(" -> ")
    values = zip(read_java(f"[{given}]").value, member.parameters, strict=True)
    arguments = tuple(value_for(plain, parameter.type, None) for plain, parameter in values)
    if outcome.endswith("Exception"):
        seen = Observation("threw", thrown=Thrown(f"java.lang.{outcome}", None, None, deliberate=True))
    else:
        seen = Observation("returned", result=seen_as(value_for(read_java(outcome).value, member.type, None)))
    candidate = Candidate(Call(member.type, member, None, arguments))
    ruling = Ruling(tuple(contract), candidate, seen, lambda type_: [type_.name])
    decided = ruling.refused() or any(isinstance(each.outcome, Returns | Throws) for each in ruling.kept())
    assert ("!" if ruling.broken() else "=" if decided else "?") == call[0]


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("(byte) 0x80", -128),
        ("(short) 40000", -25536),
        ("(int) 4294967297L", 1),
        ("(char) -1", 0xFFFF),
        ("(double) 7 / 2", 3.5),
        ("(float) 0.1", 0.10000000149011612),
        ("0xFFFFFFFF", -1),
        ("0xFFFFFFFFL", 0xFFFFFFFF),
        ("Short.MIN_VALUE", -32768),
        (r'"\101\t\\n\u0042\s"', "A\t\\nB "),
    ],
)
def test_a_constant_has_the_value_that_java_gives_it(code, value):
    assert read_java(code).value == value


def test_an_escape_that_java_lacks_is_not_guessed():
    assert read_java(r'"\d+"') is None


def test_a_digit_after_a_quotation_does_not_name_another():
    _, contract = contract_of("String f(String s)", '@return "a"1 if s is "b"')
    assert not [clause for clause in contract if isinstance(clause.outcome, Returns)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_sentence_knows_its_line(newline):
    comment = '/**\n * One, e.g. "a. b".\n * Two {@code {x}\n * y}.\n *\n * @return a &lt; b\n */'
    found = [each for passage in passages(comment.replace("\n", newline), 10) for each in passage.sentences()]
    assert found == [('One, e.g. "a. b"', 11), ("Two {x} y", 12), ("a < b", 15)]


def test_markdown_comments_are_read():
    found = passages("/// Gives `null`.\n/// @throws Oops if `n < 0`\n", 1)
    assert [each for passage in found for each in passage.sentences()] == [("Gives null", 1), ("if n < 0", 2)]


@pytest.mark.parametrize(
    ("name", "outcome", "new"),
    [
        ("fareIs2WhenAgeIsUnder18", "returns 3", "fareIs3WhenAgeIsUnder18"),
        ("fareIs2WhenAgeIsUnder18", "throws", "fareThrowsWhenAgeIsUnder18"),
        ("testFareThrows", "returns null", "testFareReturnsNull"),
        ("fareShouldBe2WhenYoung", "throws", "fareShouldThrowWhenYoung"),
        ("shouldReturn2OnFareWhenYoung", "returns 3", "shouldReturn3OnFareWhenYoung"),
        ("fare_is2_whenYoung", "returns 3", "fare_is3_whenYoung"),
        ("fare_is_2_when_young", "returns 3", "fare_is_3_when_young"),
        ("givenAgeIs3_whenFare_thenReturns2", "returns 3", "givenAgeIs3_whenFare_thenReturns3"),
        ("childrenPayHalf", "returns 3", "childrenPayHalf"),
    ],
)
def test_a_name_follows_its_outcome(name, outcome, new):
    assert renamed(name, "fare", outcome) == new


def test_the_most_doubtful_come_first():
    ordered = [
        ("f throws X. This pins an undocumented crash, which may be a bug.", "n = 0", "throws X"),
        ("f.", "n = Integer.MAX_VALUE", "returns -2"),
        ("f.", "x = 0.0", "returns Double.NaN"),
        ("f.", "name = null", 'returns "Dear null"'),
        ("f.", "n = 2", "returns -3"),
        ("f.", "n = 2", "returns 3"),
    ]
    ranks = [doubt(Comment(intent, "", inputs, expected, "observed")) for intent, inputs, expected in ordered]
    assert ranks == sorted(set(ranks))
    assert ranks[-1][1] is None
