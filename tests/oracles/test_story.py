"""One class, from its first tests through contradictions and review to an intended change."""

import re
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks import maven
from branchlight.api.expectations import confirm, observed_in
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.pipeline import contradictions, writing
from branchlight.pipeline.engine import Engine, Limits
from branchlight.pipeline.generated import generated_from
from branchlight.pipeline.review import expectations
from branchlight.project.settings import Settings
from branchlight.source.files import read_text
from branchlight.source.text import apply_edits
from branchlight.write.merge.testfile import generated_tests
from tests.support import TOOLS, pom, write_files

JAVA = Path(__file__).with_name("java")
FORMATTER = "com.google.googlejavaformat:google-java-format:1.28.0"
LIMITS = Limits(None, 1500, 0)


class Office:
    """The project lies at the same place each time, so that Maven is asked only once."""

    root = TOOLS / "test-builds" / "post"
    main, test = root / "src/main/java/post/Post.java", root / "src/test/java/post/PostTest.java"

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def context(self):
        self.engine.measure([self.main], Job())
        return self.engine.file_context(self.main, Job())

    def tests(self):
        return {test.name: test for test in generated_tests(read_text(self.test))}

    def name(self, start: str) -> str:
        return next(name for name in self.tests() if name.startswith(start))


@pytest.fixture(scope="module")
def office():
    shutil.rmtree(Office.root / "src", ignore_errors=True)
    write_files(Office.root, {"pom.xml": pom()})
    shutil.copytree(JAVA, Office.main.parent)
    with closing(Engine(Office.root)) as engine:
        engine.load(Settings(), Job())
        yield Office(engine)


@pytest.fixture(scope="module")
def solved(office):
    context = office.context()
    office.engine.solve(office.main, None, LIMITS, Job())
    return context


@pytest.fixture(scope="module")
def written(office, solved):
    """`zone` gets a parameterized test, and the others plain ones."""
    witnesses = solved.cache.witnesses(solved.measured.missed())
    for parameterized in (False, True):
        chosen = [each for each in witnesses if (each.candidate.act.member.name == "zone") == parameterized]
        tests = writing.write(solved, chosen, {}, Job(), parameterized=parameterized)
        assert tests.rejected == ()
        generated_from(tests, "UTF-8").save()
    return office.tests()


def key_of(context, method: str) -> str:
    return next(key for key in context.cache.oracles.reported if f".{method}(" in key)


def test_each_contradiction_has_its_input_sentence_and_outcomes(solved):
    source = solved.report.source
    found = {
        re.search(r"\.(\w+)\(", each.key)[1]: (each.line, *dict(each.details).values())
        for each in solved.report.findings
        if each.kind == "contradiction"
    }

    def line(text: str) -> int:
        return source.text.line_of(source.text.content.index(text))

    assert found == {
        "badEdge": (
            line("{@code stamps}"),
            "stamps = 0",
            "@throws IllegalArgumentException if stamps is negative",
            "does not throw",
            'throws IllegalArgumentException with message "Too few"',
        ),
        "badLimit": (
            line("@param floor"),
            "floor = 10",
            "@param floor the floor, from 0 to 9",
            "throws IllegalArgumentException",
            "returns 10",
        ),
        "badInitials": (
            line("For example"),
            'name = "Ann Lee"',
            'badInitials("Ann Lee") returns "AL"',
            'returns "AL"',
            'returns "A"',
        ),
        "badChange": (
            line("the change"),
            "paid = 0",
            "@return the change, never negative",
            "returns a value of at least 0",
            "returns -5",
        ),
        "badPages": (  # only Z3 finds it
            line("the pages"),
            "sheets = 5667",
            "@return the pages that are left, never negative",
            "returns a value of at least 0",
            "returns -1",
        ),
        "badTowns": (
            line("the towns"),
            'line = ""',
            "@return the towns, never null",
            "returns a value that is not null",
            "returns null",
        ),
        "badShelf": (
            line("badShelf"),
            "number = 4",
            "Returns -1 if slot is 4 or more",
            "returns -1",
            "returns 4",
        ),
    }


def test_an_expectation_is_documented_only_where_a_sentence_decides_it(written):
    def origins(method: str) -> set[str]:
        return {test.comment.origin for name, test in written.items() if name.startswith(method)}

    assert origins("price") == origins("label") == {"documented"}
    assert origins("storage") == origins("fits") == origins("badTowns") == {"observed"}
    # The input comes from the example, and the exception has no branch that would ask for a test.
    assert 'town = " ab "' in [test.comment.inputs for test in written.values()]
    assert written["widthThrowsWhenTownIsNull"].comment.origin == "documented"


def test_a_decision_table_is_one_test(written):
    (table,) = (test for name, test in written.items() if name.startswith("zone"))
    assert sorted(re.findall(r'"-?\d+, (\w+, \d+)",', table.source)) == ["false, 10", "false, 20", "true, 70"]
    assert "void zoneFollowsDecisionTable(int distance, boolean air, int expected) {" in table.source
    assert "assertEquals(expected, zone);" in table.source


def test_what_pins_a_contradiction_says_so_and_is_reviewed_first(office, written):
    listed = observed_in([office.root], {})
    pinning = [each for each in listed if each.doubt == "it contradicts the documentation"]
    assert listed[: len(pinning)] == pinning
    assert any("[return the towns, never null]" in each.test.comment.intent for each in pinning)
    assert len(listed) == sum(test.comment.origin == "observed" for test in written.values())


def test_failing_tests_assert_the_documentation(solved, written):
    generated = contradictions.failing_tests(solved, None, {}, Job())
    added = "\n".join(generated.after.slice(span) for span in generated.added.values())
    assert len(generated.added) == added.count("(documented)") == 7
    for code in (
        'assertEquals("AL", ',
        "assertTrue(badChange >= 0)",
        "assertTrue(badPages >= 0)",
        "assertNotNull(",
        "assertDoesNotThrow(",
    ):
        assert code in added
    again = contradictions.failing_tests(
        solved, [key_of(solved, "badEdge")], {generated.path: generated.after}, Job()
    )
    assert again.edits == ()


def test_upkeep_after_the_formatter(office, solved, written):
    before = len(written)
    for method in ("badInitials", "badTowns"):  # a test pins the second already
        contradictions.accept(solved, key_of(solved, method), {}, Job()).save()
    assert len(office.tests()) <= before + 1
    jar = maven.fetch(TOOLS, FORMATTER, "all-deps")
    java = solved.subject.snapshot.jdk.java
    subprocess.run([java, "-XX:TieredStopAtLevel=1", "-jar", jar, "--replace", office.test], check=True)
    assert {name: test.comment for name, test in written.items() if "bad" not in name}.items() <= {
        name: test.comment for name, test in office.tests().items()
    }.items()

    # The formatted tests are the record of what was accepted.
    standing = contradictions.report(solved, [each for each, _ in solved.cache.oracles.reported.values()])
    assert {each.witness.candidate.act.member.name for each in standing} == {
        "badEdge",
        "badLimit",
        "badChange",
        "badPages",
        "badShelf",
    }

    text, storage = read_text(office.test), office.tests()[office.name("storage")]
    office.test.write_text(apply_edits(text, confirm(text, storage)).content)
    assert office.test.read_text().replace("(confirmed)", "(observed)") == text.content.replace(
        "(confirmed)", "(observed)"
    )

    def correct(start: str, value: str):
        edited, revision = expectations.correct(
            solved, office.test, read_text(office.test), office.name(start), value, Job()
        )
        edited.save()
        return office.tests()[revision.changes[0].test], revision

    with pytest.raises(UserError, match="no value of the type Size"):
        correct("size", '"big"')
    corrected, revision = correct("sizeIsLarge", "SMALL")
    assert corrected.name.startswith("sizeIsSmallWhenHeightIsOver20")
    assert (corrected.comment.expected, corrected.comment.origin) == ("returns Size.SMALL", "confirmed")
    assert "assertEquals(Size.SMALL, size);" in corrected.source
    assert list(revision.left) == [corrected.name]

    code = office.main.read_text()
    for old, new in {
        "return 70": "return 75",
        "kilos < 10 ? 5 : 9": "kilos < 10 ? 6 : 9",
        "days * 2": "days * 2 + 1",
        'throw new IllegalArgumentException("Negative width");': "return false;",
        "return width <= 40;": "return width <= 40 || 1 / (width - width) > 0;",
        "name == null ? null": 'name == null ? "Dear \\"x\\" */ \\u00e9~"',
        "end of this week": "end of next week",
        '"1.50"': '"1.75"',
        "{1, 2}": "{1, 2, 3}",
        "parcels += 1": "parcels += 2",
    }.items():
        assert old in code
        code = code.replace(old, new)
    office.main.write_text(code)
    old_tests = office.tests()
    edited, revision = expectations.refresh(office.context(), {}, Job())
    edited.save()
    tests = office.tests()

    assert {name[:4] for name in revision.left} == {"pric", "stor", "size", "fits"}
    assert sorted(reason for name, reason in revision.left.items() if name.startswith("fits")) == [
        "it now crashes with ArithmeticException, so the code may be wrong"
    ]
    assert all(old_tests[name].source == tests[name].source for name in revision.left)
    changes = {(change.was[:30], change.now[:30]) for change in revision.changes}
    assert changes >= {
        ("throws IllegalArgumentExceptio", "returns false"),
        ("returns [1, 2]", "returns [1, 2, 3]"),
        ("returns 1.50", "returns 1.75"),
        ("post.getParcels() is 1", "post.getParcels() is 2"),
    }
    assert ', true, 75",' in tests["zoneFollowsDecisionTable"].source
    assert "sets parcels to 2" in tests[office.name("accept")].comment.intent
    assert sum(change.test.startswith("greeting") for change in revision.changes) == 2
