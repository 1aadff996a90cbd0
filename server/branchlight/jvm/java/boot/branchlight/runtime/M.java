package branchlight.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Switches between the mutants that are compiled into a class, and records which of them a run could kill.
 *
 * <p>A run <em>reaches</em> a mutant if it evaluates the mutated code, and <em>infects</em> it if the mutant
 * would have computed something else there. A mutant that a run does not infect cannot change that run.
 * MutantScanner.java writes the calls of {@link #on} and of the methods with one letter.
 */
public final class M {
    public static final int NONE = -1;

    private static final byte REACHED = 1;
    private static final byte INFECTED = 3;

    /** A class is initialised once, so a mutant that was on then could never be switched off. */
    static int initialisers;

    private static int active = NONE;
    private static byte[] marks = new byte[0];
    private static P.Miss[] nearest = new P.Miss[0];

    private M() {}

    /** Makes room for the mutants below {@code count}. */
    public static void reset(int count) {
        marks = new byte[count];
        nearest = new P.Miss[count];
        select(NONE);
    }

    /** Switches one mutant on, or none, and forgets what was recorded. */
    public static void select(int id) {
        active = id;
        initialisers = 0; // one that throws does not say that it has ended
        Arrays.fill(marks, (byte) 0);
        Arrays.fill(nearest, null);
    }

    public static int selected() {
        return active;
    }

    public static BitSet reached() {
        return marked(REACHED);
    }

    public static BitSet infected() {
        return marked(INFECTED);
    }

    /** For each mutated comparison that was reached and not infected: two numbers that should be equal. */
    public static List<P.Miss> misses() {
        List<P.Miss> misses = new ArrayList<>();
        for (P.Miss miss : nearest) {
            if (miss != null && marks[miss.id()] == REACHED) {
                misses.add(miss);
            }
        }
        return misses;
    }

    /** Whether the mutant is to take effect. */
    public static boolean on(int id, boolean infects) {
        byte[] seen = marks;
        if (initialisers > 0 || id >= seen.length) {
            return false;
        }
        seen[id] |= infects ? INFECTED : REACHED;
        return id == active;
    }

    /** Negates a condition. */
    public static boolean n(int id, boolean value) {
        return value != on(id, true);
    }

    /**
     * Orders whole numbers. Mutant {@code id} negates the comparison, the next moves its boundary and, if one
     * side is a constant, a third moves the boundary the other way.
     */
    public static boolean c(int id, int comparison, boolean constant, long a, long b) {
        boolean value = n(id, (comparison & (a < b ? P.LESS : a == b ? P.EQUAL : P.GREATER)) != 0);
        value ^= meets(id + 1, a, b);
        if (constant) {
            boolean below = comparison == P.LESS || comparison == (P.GREATER | P.EQUAL);
            value ^= meets(id + 2, a, below ? b - 1 : b + 1);
        }
        return value;
    }

    /** Compares after rounding to float, which a long beside a float undergoes. */
    public static boolean c(int id, int comparison, boolean constant, float a, float b) {
        return c(id, comparison, constant, (double) a, (double) b);
    }

    public static boolean c(int id, int comparison, boolean constant, double a, double b) {
        int order = a < b ? P.LESS : a == b ? P.EQUAL : a > b ? P.GREATER : P.UNORDERED;
        double gap = Math.abs(a - b);
        if (isNearer(id + 1, gap)) {
            nearest[id + 1] = new P.Miss(id + 1, gap, a, b);
        }
        return n(id, (comparison & order) != 0) ^ (on(id + 1, a == b) && a == b);
    }

    /** Arithmetic. The operators are named by a character each, and {@code n} is the negation of b. */
    public static int i(int id, char operator, char mutated, long a, long b) {
        return (int) whole(id, operator, mutated, a, b, true);
    }

    public static long l(int id, char operator, char mutated, long a, long b) {
        return whole(id, operator, mutated, a, b, false);
    }

    /** A double has so many more digits that rounding twice gives the float's own result. */
    public static float f(int id, char operator, char mutated, float a, float b) {
        float usual = (float) apply(operator, a, b);
        float other = (float) apply(mutated, a, b);
        return on(id, Float.compare(usual, other) != 0) ? other : usual;
    }

    public static double d(int id, char operator, char mutated, double a, double b) {
        double usual = apply(operator, a, b);
        double other = apply(mutated, a, b);
        return on(id, Double.compare(usual, other) != 0) ? other : usual;
    }

    /** A constant. */
    public static int k(int id, int usual, int mutated) {
        return on(id, true) ? mutated : usual;
    }

    public static long k(int id, long usual, long mutated) {
        return on(id, true) ? mutated : usual;
    }

    public static double k(int id, double usual, double mutated) {
        return on(id, true) ? mutated : usual;
    }

    private static boolean meets(int id, long a, long b) {
        double gap = Math.max(1, Math.abs((double) a - b));
        if (isNearer(id, gap)) {
            nearest[id] = new P.Miss(id, gap, a, b);
        }
        return on(id, a == b) && a == b;
    }

    private static boolean isNearer(int id, double gap) {
        P.Miss[] known = nearest;
        return active == NONE && id < known.length && marks[id] != INFECTED
                && gap < (known[id] == null ? Double.POSITIVE_INFINITY : known[id].distance());
    }

    private static long whole(int id, char operator, char mutated, long a, long b, boolean narrow) {
        boolean oneThrows = b == 0 && (operator == '/' || operator == '%' || mutated == '/');
        boolean infects = oneThrows || apply(operator, a, b, narrow) != apply(mutated, a, b, narrow);
        return apply(on(id, infects) ? mutated : operator, a, b, narrow);
    }

    private static long apply(char operator, long a, long b, boolean narrow) {
        long value = switch (operator) {
            case '+' -> a + b;
            case '-', 'n' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            case '%' -> a % b;
            case '&' -> a & b;
            case '|' -> a | b;
            case '^' -> a ^ b;
            case '<' -> narrow ? (int) a << b : a << b;
            case '>' -> narrow ? (int) a >> b : a >> b;
            case 'u' -> narrow ? (int) a >>> b : a >>> b;
            default -> b;
        };
        return narrow ? (int) value : value;
    }

    private static double apply(char operator, double a, double b) {
        return switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            case '%' -> a % b;
            case 'n' -> -b;
            default -> b;
        };
    }

    private static BitSet marked(byte how) {
        BitSet found = new BitSet(marks.length);
        for (int id = 0; id < marks.length; id++) {
            if ((marks[id] & how) == how) {
                found.set(id);
            }
        }
        return found;
    }
}
