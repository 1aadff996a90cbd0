package branchlight.runtime;

import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Records the probes that rewritten source passes.
 *
 * <p>The worker uses the methods with whole words for names, between runs. Probed code calls those with one
 * letter, from any thread; they never throw and never call the user's code. A condition owns two probes:
 * {@code id} for true and {@code id + 1} for false.
 */
public final class P {
    /**
     * How near a run came to a watched probe that it did not take.
     *
     * @param distance finite and above zero; 1 where there is no gradient
     * @param left the left operand, the receiver, the selector, or the value sought in a collection
     * @param right the right operand, the argument, the case label, or the nearest member. Each side is a
     *     boxed primitive or a short string (an enum constant gives its name), or null for anything else.
     */
    public record Miss(int id, double distance, Object left, Object right) {}

    public static final int NO_PROBE = -1;

    // A comparison is the set of the orders that satisfy it. rewrite.py has the same numbers.
    static final int LESS = 1;
    static final int EQUAL = 2;
    static final int GREATER = 4;
    static final int UNORDERED = 8;
    /** Added to a comparison of which one side is a char. */
    static final int CHARS = 16;

    private static boolean[] hits = new boolean[0];
    /** Nothing can follow a failed pattern and keep its bindings, so failures are attempts less matches. */
    private static AtomicIntegerArray unmatched = new AtomicIntegerArray(0);
    private static boolean patternsTried;
    private static Watch watch;
    private static Trace trace;
    private static int flipped = NO_PROBE;

    private P() {}

    /** Makes room for the probes below {@code count}, forgets all, and stops measuring and tracing. */
    public static void reset(int count) {
        watch = null;
        trace = null;
        flipped = NO_PROBE;
        unmatched = new AtomicIntegerArray(count);
        hits = new boolean[count];
    }

    /** The probes hit since the last drain. */
    public static BitSet drain() {
        settlePatterns();
        boolean[] marks = hits;
        BitSet taken = new BitSet(marks.length);
        for (int id = 0; id < marks.length; id++) {
            if (marks[id]) {
                marks[id] = false;
                taken.set(id);
            }
        }
        return taken;
    }

    /** Measures distances to the watched probes from now on. Null or an empty set turns that off. */
    public static void measure(BitSet watched) {
        watch = watched == null || watched.isEmpty() ? null : new Watch(watched, hits.length);
    }

    /**
     * Each watched probe whose decision was reached, and which was not taken, since the last call or since
     * {@link #measure}. In the order of their ids.
     */
    public static List<Miss> misses() {
        settlePatterns();
        return watch == null ? List.of() : watch.drain();
    }

    /** Starts a new record of the first {@code limit} branch probes taken. Zero turns that off. */
    public static void trace(int limit) {
        trace = limit == 0 ? null : new Trace(limit);
    }

    /** The branch probes taken since {@link #trace}, in order. */
    public static int[] traced() {
        return trace == null ? new int[0] : trace.ids();
    }

    /** From now on, a condition that would take this probe goes the other way. */
    public static void flip(int id) {
        flipped = id;
    }

    /** Hits a line or a method's entry. */
    public static void h(int id) {
        boolean[] marks = hits;
        if (id < marks.length) { // a thread may outlive the classes that the count was for
            marks[id] = true;
        }
    }

    /** Takes a switch arm or a catch. */
    public static boolean t(int id) {
        h(id);
        Watch measuring = watch;
        if (measuring != null) {
            measuring.taken(id);
        }
        Trace tracing = trace;
        if (tracing != null) {
            tracing.add(id);
        }
        return true;
    }

    /** Comes near a catch, by entering its try. */
    public static void n(int id) {
        Watch measuring = watch;
        if (measuring != null) {
            measuring.offer(id, 1, null, null);
        }
    }

    /** Any condition. */
    public static boolean b(int id, boolean value) {
        Watch measuring = watch;
        if (measuring != null) {
            measuring.condition(id, value);
        }
        return outcome(id, value);
    }

    /** Compares whole numbers. Overloading promotes and unboxes the operands just as the operator would. */
    public static boolean c(int id, int comparison, long a, long b) {
        boolean value = (comparison & (a < b ? LESS : a == b ? EQUAL : GREATER)) != 0;
        Watch measuring = watch;
        if (measuring != null) {
            measuring.wholeNumbers(id, value, comparison, a, b);
        }
        return outcome(id, value);
    }

    /** Compares after rounding to float, which a long beside a float undergoes. */
    public static boolean c(int id, int comparison, float a, float b) {
        return c(id, comparison, (double) a, (double) b);
    }

    public static boolean c(int id, int comparison, double a, double b) {
        boolean value = (comparison & (a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : UNORDERED)) != 0;
        Watch measuring = watch;
        if (measuring != null) {
            measuring.fractions(id, value, a, b);
        }
        return outcome(id, value);
    }

    /** Compares identities, by {@code ==} if {@code same} and otherwise by {@code !=}. */
    public static boolean i(int id, boolean same, Object a, Object b) {
        boolean value = (a == b) == same;
        Watch measuring = watch;
        if (measuring != null) {
            measuring.identities(id, value, a, b);
        }
        return outcome(id, value);
    }

    /** Notes the left side of a call that the condition tests, and the name of their {@link Relation}. */
    public static <T> T l(int id, String relation, T side) {
        Watch measuring = watch;
        if (measuring != null) {
            measuring.left(id, relation, side);
        }
        return side;
    }

    /** Notes the right side. */
    public static <T> T r(int id, T side) {
        Watch measuring = watch;
        if (measuring != null) {
            measuring.right(id, side);
        }
        return side;
    }

    /** Notes a selector. The arms are the probes from {@code first} on; {@link Labels} reads the labels. */
    public static <T> T s(int first, int arms, String labels, T selector) {
        Watch measuring = watch;
        if (measuring != null) {
            measuring.selector(first, arms, labels, selector);
        }
        return selector;
    }

    /** Tries a pattern, which counts as failed unless {@link #m} follows. */
    public static <T> T p(int id, T operand) {
        count(id + 1, 1);
        n(id);
        n(id + 1);
        Trace tracing = trace;
        if (tracing != null) {
            tracing.add(id + 1);
        }
        return operand;
    }

    /** The pattern matched. */
    public static boolean m(int id) {
        count(id + 1, -1);
        Trace tracing = trace;
        if (tracing != null) {
            tracing.retract(id + 1);
        }
        return t(id);
    }

    private static boolean outcome(int id, boolean value) {
        int taken = value ? id : id + 1;
        t(taken);
        return value != (taken == flipped);
    }

    private static void count(int id, int change) {
        AtomicIntegerArray counts = unmatched;
        if (id < counts.length()) {
            // Never below zero: a drain may fall between another thread's attempt and its match.
            int old;
            do {
                old = counts.get(id);
            } while (!counts.compareAndSet(id, old, Math.max(0, Math.min(old + change, 1 << 30))));
            patternsTried = true;
        }
    }

    private static void settlePatterns() {
        if (!patternsTried) {
            return;
        }
        patternsTried = false;
        for (int id = 0; id < unmatched.length(); id++) {
            if (unmatched.get(id) > 0) {
                unmatched.set(id, 0);
                h(id);
                if (watch != null) {
                    watch.taken(id);
                }
            }
        }
    }
}
