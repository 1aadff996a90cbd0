import java.util.List;

/** Needs Java 25. The comments are as in Statements. */
public class Patterns {
    sealed interface Shape {
        record Dot() implements Shape {}

        record Line() implements Shape {}

        record Box<T>(T content) implements Shape {}

        enum Blank implements Shape { ONLY }
    }

    final int size;

    Patterns(int size) {
        this.size = size;
    }

    Patterns(String text) {
        if (text == null) throw new IllegalArgumentException(); // false
        this(text.length());
    }

    public static String run() {
        List<Shape> shapes = List.of(new Shape.Box<>("a"), new Shape.Box<>(1), new Shape.Line());
        return shapes.stream().map(shape -> name(shape) + holdsText(shape) + colons(shape)).toList()
                + " " + new Patterns("ab").size;
    }

    static String name(Shape shape) {
        return switch (shape) { // case Shape.Box(String s); case Shape.Box<?> _; case Shape.Dot _, Shape.Line _
            case null -> "nothing"; // never
            case Shape.Box(String s) when s.isEmpty() || s.length() > 5 -> "odd"; // false | false
            case Shape.Box<?> _ -> "box";
            case Shape.Dot _, Shape.Line _ -> "thin";
            case Shape.Blank.ONLY -> "blank"; // never
        };
    }

    static boolean holdsText(Shape shape) {
        if (shape instanceof Shape.Box<?> box) { // true, false
            return box instanceof Shape.Box(String s) && s.equals("a"); // true, false | true
        }
        return false;
    }

    static int colons(Object value) {
        int sum = 0;
        switch (value) { // case Shape.Box<?> box; default
            case Shape.Box<?> box when box.content() instanceof Integer n && n > 0: // true, false | true
                sum += n;
            default:
                sum++;
        }
        return sum;
    }
}
