"""A candidate of every kind, for sources/kinds/Kinds.java."""

from collections.abc import Callable
from pathlib import Path

from branchlight.candidate.nodes import Call, Items, Literal, Same, TempPath
from branchlight.candidate.types import OBJECT, STRING, JType
from tests.write.desk import Desk, of

FOLDER = Path(__file__).parent / "sources"
SOURCES = {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in FOLDER.rglob("*.java")}

BOX, STORE, SIZE = of("kinds.Kinds$Box", STRING), of("kinds.Kinds$Store"), of("kinds.Kinds$Size")
NAMES = of("java.util.List", STRING)
PARSER = of("java.util.function.Function", STRING, of("java.lang.Integer"))
LISTENER = of("java.util.function.IntConsumer")
SUPPLIER = of("java.util.function.Supplier", STRING)

CASES: dict[str, Callable[[Desk], Call]] = {
    "a static call": lambda d: d.call(None, "fare", 17),
    "a deliberate exception": lambda d: d.call(None, "fare", -1),
    "a hidden exception": lambda d: d.call(None, "refuse"),
    "a documented exception": lambda d: d.call(None, "share", -1),
    "a mentioned exception": lambda d: d.call(None, "share", 0),
    "a crash": lambda d: d.call(None, "length", None),
    "nothing to assert": lambda d: d.call(None, "idle"),
    "literals": lambda d: d.call(None, "mix", 1, 1_000_000, 0.5, "\n", Literal(of("java.lang.Short"), 2)),
    "negative zero": lambda d: d.call(None, "root", -0.0),
    "NaN": lambda d: d.call(None, "root", -1.0),
    "many digits": lambda d: d.call(None, "root", 2.0),
    "a box": lambda d: d.call(None, "boxed", 1),
    "a null result": lambda d: d.call(None, "boxed", 0),
    "a repeated string": lambda d: d.call(None, "length", "ab" * 500 + "!"),
    "a long result": lambda d: d.call(None, "pad", 300),
    "the wider overload": lambda d: d.call(None, "pick(Ljava/lang/Object", "a"),
    "a nested null": lambda d: d.call(None, "open", d.call(BOX, "holding(Ljava/lang/String;", None)),
    "a nested box": lambda d: d.call(None, "open", d.call(BOX, "counting(Ljava/lang/Integer", 1)),
    "varargs": lambda d: d.call(None, "open", d.call(BOX, "labelled", ["a", "b"])),
    "a null among varargs": lambda d: d.call(None, "open", d.call(BOX, "labelled", [None])),
    "a setter": lambda d: d.call(None, "open", d.after(d.new(BOX), "setContent", "a")),
    "a field of a raw type": lambda d: d.call(None, "open", d.after(d.new(JType(BOX.name)), "label", "b")),
    "an object result": lambda d: d.call(None, "wrap", "a"),
    "a constructor": lambda d: d.new(BOX, "a", name="<init>(Ljava"),
    "changed state": lambda d: d.call(d.after(d.new(), "add", 2), "add", 1),
    "unchanged state": lambda d: d.call(d.new(), "add", 0),
    "the receiver again": lambda d: d.call(d.new(), "equals", Same(OBJECT, -1)),
    "an inner class": lambda d: d.call(d.new(of("kinds.Kinds$Cursor"), outer=d.new()), "position", 1),
    "nested arrays": lambda d: d.call(None, "sum", [[1, 2], [0] * 5]),
    "a changed array": lambda d: d.call(None, "fill", [0.0, 1.0]),
    "a list": lambda d: d.call(None, "reversed", ["a", "b"]),
    "a list with null": lambda d: d.call(None, "reversed", ["a", None]),
    "a frozen list": lambda d: d.call(None, "reversed", Items(NAMES, (), frozen=True)),
    "a map": lambda d: d.call(None, "keys", ["b", 1, "a", 2]),
    "a set": lambda d: d.call(None, "lengths", ["a", "bc"]),
    "a raw list": lambda d: d.call(None, "legacy", ["a"]),
    "an optional": lambda d: d.call(None, "sizeOf", 10),
    "an empty optional": lambda d: d.call(None, "sizeOf", 9),
    "an enum": lambda d: d.call(None, "isLarge", d.constant(SIZE, "LARGE")),
    "a value of the JDK": lambda d: d.call(None, "doubled", d.constant(of("java.math.BigDecimal"), "TEN")),
    "a lambda": lambda d: d.call(None, "apply", d.stub(PARSER, apply=3)),
    "a fake": lambda d: d.call(None, "lookUp", d.stub(STORE, isOpen=True, find="a")),
    "a file": lambda d: d.call(None, "read", TempPath(of("java.nio.file.Path"), "notes.txt", "a\nb")),
    "a folder": lambda d: d.call(None, "isFolder", TempPath(of("java.io.File"))),
    "state that the method never touches": lambda d: d.call(d.new(), "announce"),
    "a raw constant": lambda d: d.call(None, "supply", d.constant(d.type, "NOTHING")),
    "a result bound wrongly": lambda d: d.call(None, "setting", "a", T=STRING),
    "arrays that spell": lambda d: d.call(None, "encode", list("word")),
    "a callback": lambda d: d.call(None, "countTo", 2, d.stub(LISTENER)),
    "a silent callback": lambda d: d.call(None, "countTo", 0, d.stub(LISTENER)),
    "a hidden type": lambda d: d.call(None, "corners", d.call(of("kinds.other.Shapes"), "square")),
    "a cast argument": lambda d: d.call(None, "pick(Ljava/lang/Object", d.call(None, "pad", 1)),
}

MOCK_CASES: dict[str, Callable[[Desk], Call]] = {
    "a mock": lambda d: d.call(None, "lookUp", d.stub(STORE, mock=True, isOpen=True, find="a")),
    "a generic mock": lambda d: d.call(None, "supply", d.stub(SUPPLIER, mock=True, get="a")),
    "a mock left alone": lambda d: d.call(None, "record", d.stub(STORE, mock=True), ""),
    "a mock given null": lambda d: d.call(None, "record", d.stub(STORE, mock=True), None),
    "a verified mock": lambda d: d.call(None, "record", d.stub(STORE, mock=True), "k"),
    "a captured argument": lambda d: d.call(
        None, "pinNote", d.stub(JType("kinds.Kinds$Board"), mock=True), "abc"
    ),
}
