import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;

/** A comment gives the outcomes that run() takes of each decision on its line, or "never" for a line. */
public class Statements {
    static final boolean DEBUG = false;
    static final int LIMIT = 3;
    static final List<Object> LOG = new ArrayList<>();
    static int width = LOG.isEmpty() ? 1 : 2; // true
    int height = width > 1 ? 1 : 2; // false

    enum Light { RED, AMBER, GREEN }

    enum Gate {
        OPEN(LOG == null) { // false
            @Override
            int cost(int n) {
                return n > 0 ? 1 : 0; // true
            }
        };

        Gate(boolean unused) {}

        abstract int cost(int n);
    }

    interface Limits {
        int MOST = LOG != null ? 9 : 0; // true
    }

    record Range(int low, int high) {
        Range {
            if (low > high) throw new IllegalArgumentException(); // false
        }

        Range(int only) {
            this(only < 0 ? 0 : only, only); // false
        }
    }

    public static String run() throws Exception {
        LOG.add(new Statements().height + Gate.OPEN.cost(1) + Limits.MOST + new Range(2).low());
        constants();
        loops();
        fallThrough(1);
        fallThrough(7);
        switches(Light.RED, "b\"\n", 'x');
        catches();
        lambdas();
        LOG.add(unbraced(0) + unbraced(5));
        return LOG.toString();
    }

    static void constants() {
        if (DEBUG && LOG.isEmpty()) { // constant | constant
            LOG.add(width > 0); // constant
        }
        int set;
        while (LIMIT > 2) { // constant
            set = 1;
            break;
        }
        LOG.add(set);
        LOG.add(LIMIT > 2 ? 'a' : 0); // constant
        LOG.add((LIMIT > 2 ? "a" : "b") + "c" == "ac"); // constant | constant
        assert width > 0 && LOG != null;
    }

    static void loops() {
        for (int n : new int[] {1, 2}) if (n == 1) break; // enters | true
        for (int n : new int[0]) { // exits
            LOG.add(n); // never
        }
        outer:
        for (int n : List.of(1, 2, 3)) { // enters
            for (int m : List.of(1, 2)) { // enters
                if (n == 1) continue outer; // true, false
                switch (m) { // case 1; case 2
                    case 1: break;
                    case 2: break outer;
                }
                LOG.add(m);
            }
        }
        for (String s : List.of("a")) { // enters, exits
            try {
                continue;
            } finally {
                LOG.add(s);
            }
        }
        int i = 0;
        do i++; while (i < 2); // true, false
        for (; i > 5; i--) ; // false
    }

    static void fallThrough(int n) {
        switch (n) { // case 1; no match
            case 1:
                LOG.add("one");
            case 2:
            case 3:
                LOG.add("few");
                break;
            case 4:
                LOG.add("four"); // never
        }
        long size = switch (n) { // case 1; default
            case 1:
                LOG.add("again");
            case 2:
                yield 2;
            default:
                yield 3L;
        };
        LOG.add(size);
    }

    static void switches(Light light, String word, Character letter) {
        switch (light) { // case RED, AMBER
            case RED, AMBER -> LOG.add("stop");
            case GREEN -> LOG.add("go"); // never
        }
        switch (word) { // no match
            case "a\"\\\n🎂" -> throw new IllegalStateException(); // never
        }
        LOG.add(switch (letter) { case 'x' -> (letter > 'a'); default -> 0; }); // case 'x' | true
        byte small = 1;
        named: switch (small) { case 1: if (small > 0) break named; default: } // case 1 | true
    }

    static void catches() {
        try (AutoCloseable resource = () -> LOG.add("closed")) {
            LOG.add(Integer.parseInt("x"));
            LOG.add("parsed"); // never
        } catch (NumberFormatException e) { // caught
            LOG.add(e.getStackTrace()[e.getStackTrace().length > 3 ? 3 : 0].getLineNumber() > 0); // true | true
            LOG.add(new Throwable().getStackTrace()[0].getLineNumber());
        } catch (Exception e) { // none
        } finally {
            if (LOG.isEmpty()) LOG.add("empty"); // false
        }
    }

    static String call(Runnable task) {
        return "runnable"; // never
    }

    static String call(Callable<Boolean> task) throws Exception {
        return "callable " + task.call();
    }

    static void lambdas() throws Exception {
        LOG.add(call(() -> width < 2)); // true
        IntSupplier unused = () -> {
            return width > 0 ? 1 : 0; // none
        };
        LOG.add(new Object() {
            int base = 2;

            boolean odd() {return!(base % 2 == 0);} // true
        }.odd());
    }

    static int unbraced(int n) {
        if (n > 0) // true, false
            if (n > 9) // false
                return 9; // never
            else
                return 5;
        else if (n < 0) // false
            return -1; // never
        return 0;
    }
}
