"""A test that fails only after another one must not be let through by being mended and run alone."""

import pytest

LIBRARY = """package paper;
import java.util.*;
public class Library {
    private static final Set<String> STOCK = new HashSet<>();
    private boolean full;
    private int count;
    public boolean isFull() { return full; }
    public int getCount() { return count; }
    public static boolean buy(String title) { STOCK.add(title); return true; }
    public static void lend(String title) {
        if (!STOCK.contains(title)) throw new IllegalStateException("not in stock");
    }
    public static Library survey() {
        Library library = new Library();
        library.full = !STOCK.isEmpty();
        library.count = STOCK.size();
        return library;
    }
}"""


@pytest.fixture(scope="module")
def desk(make_project, open_desk):
    return open_desk(make_project({"paper/Library.java": LIBRARY}), "paper/Library.java")


def write_after_buying(desk, call):
    """They are observed apart, as the observer tries only a sample of the calls that change static state."""
    return desk.write([*desk.witnesses(desk.call(None, "buy", "Emma")), *desk.witnesses(call)])


def test_an_exception_that_another_test_prevents_gets_no_test(desk):
    written = write_after_buying(desk, desk.call(None, "lend", "Emma"))
    assert [test.witness.candidate.act.member.name for test in written.tests] == ["buy"]
    [rejected] = written.rejected
    assert "nothing was thrown" in rejected.reason


def test_every_assertion_that_another_test_breaks_is_dropped(desk):
    survey = desk.call(None, "survey")
    [alone] = desk.write(desk.witnesses(survey)).tests
    assert "isFull()" in alone.source and "getCount()" in alone.source
    _, beside = write_after_buying(desk, survey).tests
    assert "isFull()" not in beside.source and "getCount()" not in beside.source
