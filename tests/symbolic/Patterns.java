package targets;

public class Patterns {
    sealed interface Shape permits Dot, Line {}

    record Dot(int x, int y) implements Shape {}

    record Line(Dot from, Dot to) implements Shape {}

    static int kind(Shape shape) {
        return switch (shape) {
            case null -> 0;
            case Dot dot when dot.x() == 321 -> 1; //: dot.x() == 321 true -> kind(new(321, 0))
            case Dot(int x, int y) when x > 9 && x < 5 -> y; //: x < 5 true -> never true: line 0 already requires `x > 9`
            case Dot dot -> 2;
            case Line(Dot(var x, var y), Dot to) -> x + to.y() == 4000 ? 3 : 4;
        };
    }

    static int text(Object thing) {
        if (!(thing instanceof String word)) {
            return 0;
        }
        if (thing == null) { //: thing == null true -> never true: line -3 already requires `thing instanceof String word`
            return 1;
        }
        return switch (word) {
            case "on", "off" -> 2;
            case String other when other.length() == 12 -> 3;
            case null, default -> 4;
        };
    }
}
