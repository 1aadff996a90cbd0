"""Results that tell nothing until they are drained, compared with the receiver, or freed of line ends."""

import pytest

from tests.write.desk import code_of, of

SHELF = """package paper;
import java.io.*;
import java.util.*;
import java.util.stream.*;
public class Shelf {
    private final String room;
    private final int height;
    private int secret;
    public Shelf(String room, int height) { this.room = room; this.height = height; }
    public String getRoom() { return room; }
    public int getHeight() { return height; }
    public String getEnd() { return "end" + System.lineSeparator(); }
    public void mark(StringBuilder out) { out.append(room); }
    public Shelf withHeight(int height) { return new Shelf(room, height); }
    public Shelf locked() { Shelf copy = new Shelf(room, height); copy.secret = 1; return copy; }
    public static Iterator<String> titles() { return List.of("Emma", "Kim").iterator(); }
    public static Iterable<Integer> none() { return Collections::emptyIterator; }
    public static IntStream upTo(int last) { return IntStream.rangeClosed(1, last); }
    public static Stream<Integer> forever() { return Stream.iterate(1, n -> n + 1); }
    public static PrimitiveIterator.OfInt digits() { return IntStream.of(4, 2).iterator(); }
    public static String label(String title) { return String.format("%s%nend%n", title); }
    public static void print(Writer out) { new PrintWriter(out).println("top"); }
}"""


@pytest.fixture(scope="module")
def written(make_project, open_desk):
    desk = open_desk(make_project({"paper/Shelf.java": SHELF}), "paper/Shelf.java")
    shelf = desk.new(None, "attic", 2)
    calls = [
        *(desk.call(None, name) for name in ("titles", "none", "forever", "digits")),
        desk.call(None, "upTo", 3),
        desk.call(None, "label", "Emma"),
        desk.call(None, "print", desk.new(of("java.io.StringWriter"), name="<init>()")),
        desk.call(shelf, "withHeight", 5),
        desk.call(shelf, "locked"),
        desk.call(shelf, "mark", desk.new(of("java.lang.StringBuilder"), name="<init>()")),
    ]
    result = desk.write(desk.witnesses(*calls))
    assert not result.rejected
    return {test.witness.candidate.act.member.name: test for test in result.tests}


@pytest.mark.parametrize(
    ("method", "said", "ending"),
    [
        ("titles", 'yields ["Emma", "Kim"]', [".forEachRemaining(items::add);", '("Emma", "Kim"), items);']),
        ("none", "yields nothing", [".forEach(items::add);", "assertTrue(items.isEmpty());"]),
        ("upTo", "yields [1, 2, 3]", [".forEach(items::add);", "(1, 2, 3), items);"]),
        ("forever", "returns a Stream", ["assertNotNull(forever);"]),
        ("digits", "returns an OfInt", ["assertNotNull(digits);"]),
        ("label", r'returns "Emma\nend\n"', [r'label.replace(System.lineSeparator(), "\n"));']),
        ("print", r'"top\n"', [r'out.toString().replace(System.lineSeparator(), "\n"));']),
        ("withHeight", "getHeight() is 5", ["withHeight(height);", ".getHeight());"]),
        ("mark", 'is "attic"', ["shelf.mark(out);", 'assertEquals("attic", out.toString());']),
        ("locked", "returns a new Shelf", ["assertNotSame(shelf, locked);"]),
    ],
)
def test_what_is_asserted(written, method, said, ending):
    source = written[method].source
    assert said in source
    last = code_of(source).splitlines()[-len(ending) :]
    assert all(map(str.endswith, last, ending)), source
