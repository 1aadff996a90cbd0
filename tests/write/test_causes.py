"""A name gives the true cause, as the caller sees it, and assertions show what the branch changes."""

import pytest

from branchlight.candidate.nodes import Prepared
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.findings import FindingClassifier
from tests.write.desk import code_of, of

DEPOT = """package depot;
import java.util.*;
public class Depot {
    public interface Labels { String pattern(); }
    public static class Parcel {
        private final String code;
        public Parcel(String code) { this.code = Objects.requireNonNull(code, "no code"); }
        public String getCode() { return code; }
    }
    public static class Rule {
        public static final Rule STRICT = new Rule();
        public boolean allows(String code) { int at = code.indexOf('-') * 2; return at > 3; }
        @Override public boolean equals(Object other) { return this == other; }
    }
    private String[] slots = new String[4];
    private int size;
    public int size() { return size; }
    @Override public String toString() { return String.join("+", Arrays.copyOf(slots, size)); }
    public void store(String code) { slots[size++] = code; }
    public void drop(String code) {
        int at = Arrays.asList(slots).indexOf(code);
        if (at >= 0) slots[at] = slots[--size];
    }
    public static int weigh(String grams, boolean metric) {
        if (!metric) return 0;
        return Integer.parseInt(grams);
    }
    public static Parcel wrap(String code, int boxes) {
        if (boxes > 9) throw new IllegalStateException("too many");
        return new Parcel(code);
    }
    public static int price(String zone, boolean express) {
        if (express) return 9;
        if (zone.equals("north")) return 1;
        if (zone.equals("south")) return 2;
        throw new IllegalArgumentException();
    }
    public static int fields(String line) {
        int quotes = 0;
        for (char each : line.toCharArray()) if (each == '"') quotes++;
        return quotes % 2 == 1 ? -1 : 1;
    }
    public String take() { return slots[--size]; }
    public String wrapUp(String code) {
        int at = code.indexOf('-');
        if (at * 2 > 3) throw new IllegalStateException("Stray dash at " + at);
        return code;
    }
    public static Object pack(String code) { return new Parcel(code); }
    public static boolean accepts(Labels labels, String code) { return code.matches(labels.pattern()); }
}"""


@pytest.fixture(scope="module")
def desk(make_project, open_desk):
    return open_desk(make_project({"depot/Depot.java": DEPOT}, mockito=True), "depot/Depot.java")


@pytest.fixture(scope="module")
def written(desk):
    stocked = Prepared(desk.new(), tuple(desk.step(desk.type, "store", code) for code in ("abc", "def")))
    rule = of("depot.Depot$Rule")
    strict = desk.constant(rule, "STRICT")
    calls = {
        "a library throws": desk.call(None, "weigh", "1.5", True),
        "a callee checks": desk.call(None, "wrap", None, 2),
        "its own guard": desk.call(None, "wrap", "abc", 10),
        "no case fits": desk.call(None, "price", "west", False),
        "a local decides": desk.call(None, "fields", 'a,"b'),
        "present": desk.call(stocked, "drop", "abc"),
        "absent": desk.call(stocked, "drop", "ghi"),
        "a result": desk.call(stocked, "take"),
        "a complaint": desk.call(desk.new(), "wrapUp", "ab-c"),
        "a cast": desk.call(None, "pack", "abc"),
        "no state": desk.call(desk.new(rule), "allows", "abc"),
        "one constant": desk.call(strict, "equals", strict),
    }
    result = desk.write(desk.witnesses(*calls.values()))
    return dict(zip(calls, result.tests, strict=True))


@pytest.mark.parametrize(
    ("case", "name"),
    [
        ("a library throws", "weighThrowsWhenGramsIsDecimal"),
        ("a callee checks", "wrapThrowsWhenCodeIsNull"),
        ("its own guard", "wrapThrowsWhenBoxesIsOver9"),
        ("no case fits", "priceThrowsWhenZoneIsWest"),
        ("a local decides", "fieldsIsMinus1WhenLineHasUnclosedQuote"),
        ("no state", "allowsReturnsFalse"),
        ("one constant", "equalsReturnsTrueWhenGivenTheSameObject"),
        ("a complaint", "wrapUpThrowsWhenStrayDash"),
        ("present", "dropSetsSizeTo1AfterStoreTwiceWithSameCode"),
        ("absent", "dropLeavesSizeUnchangedAfterStoreTwiceWithAnotherCode"),
    ],
)
def test_the_name_gives_the_cause(written, case, name):
    assert written[case].name == name


def test_the_intent_names_the_call_that_threw_and_not_the_condition_passed(written):
    intent = " ".join(written["a library throws"].source.partition("@Path")[0].replace("*", "").split())
    assert 'when grams is "1.5" and Integer.parseInt fails.' in intent
    assert "metric" not in intent


def test_a_size_is_not_all_that_is_asserted(written):
    assert 'assertEquals("def", depot.toString());' in code_of(written["present"].source)


def test_a_result_is_not_joined_by_the_objects_own_text(written):
    assert "toString" not in written["a result"].source


def test_what_is_cast_gets_a_variable(written):
    assert code_of(written["a cast"].source).splitlines()[-2:] == [
        "Parcel parcel = assertInstanceOf(Parcel.class, result);",
        'assertEquals("abc", parcel.getCode());',
    ]


def test_a_library_that_rejects_a_mocks_answer_shows_no_behaviour(desk):
    labels = desk.stub(of("depot.Depot$Labels"), mock=True, pattern="(")
    calls = desk.call(None, "accepts", labels, "abc"), desk.call(None, "weigh", "1.5", True)
    subject = desk.subject
    classifier = FindingClassifier(subject.file, CallGraph(subject.file, subject.catalog))
    blamed = [classifier.blames_fixture(w.candidate, w.observation.thrown) for w in desk.witnesses(*calls)]
    assert blamed == [True, False]
