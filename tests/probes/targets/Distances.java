import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** A comment gives each branch that run() misses on its line: the distance, and the two sides. */
public class Distances {
    enum Light { RED, AMBER, GREEN }

    static int calls;

    /** Measuring may not call it. */
    static class Spy extends AbstractList<String> {
        @Override
        public String get(int index) {
            calls++;
            return "spy";
        }

        @Override
        public int size() {
            calls++;
            return 1;
        }

        @Override
        public String toString() {
            calls++;
            return "spy";
        }
    }

    public static String run() {
        numbers(7, 'c', 1.5, 40L);
        strings("car");
        objects(Light.RED, new Spy());
        switches(7, 'c', "car", Light.RED);
        return "calls: " + calls;
    }

    static void numbers(int n, char c, double x, Long boxed) {
        if (n == 10) return; // true 3 7 10
        if (n > 10) return; // true 4 7 10
        if (n >= 10) return; // true 3 7 10
        if (!(n <= 10)) return; // false 4 7 10
        if (n != 7) return; // true 1 7 7
        if (c == 'a') return; // true 2 'c' 'a'
        if (Character.isDigit(c)) return; // true 42 'c' '9'
        if (x > 2) return; // true 0.5 1.5 2.0
        if (x < 1.5) return; // true 1e-300 1.5 1.5
        if (x / 0 * 0 == 1) return; // true 1e+300 NaN 1.0
        if (boxed < 30) return; // true 11 40 30
        if (boxed.equals(45L)) return; // true 5 40 45
        if (Long.MIN_VALUE + n > Long.MAX_VALUE) return; // true 1.84e+19 -9223372036854775801 9223372036854775807
        if (Integer.compare(n, 20) > 0) return; // true 14 7 20
        if (BigDecimal.valueOf(x).compareTo(BigDecimal.TEN) == 0) return; // true 8.5 1.5 10.0
        for (int i = 0; i < 5; i++) {
            if (i * 10 == 23) return; // true 3 20 23
        }
    }

    static void strings(String s) {
        if (s.equals("cat")) return; // true 0.6 "car" "cat"
        if (s.equals("carts")) return; // true 2 "car" "carts"
        if (!"car".equals(s)) return; // false 1 "car" "car"
        if (s.equalsIgnoreCase("CARS")) return; // true 1 "car" "CARS"
        if (s.startsWith("e")) return; // true 0.6 "car" "e"
        if (s.endsWith("at")) return; // true 0.6 "car" "at"
        if (s.contains("c") && s.contains("cc")) return; // false 1 "car" "c" | true 0.6 "car" "cc"
        if (s.indexOf('t') >= 0) return; // true 1.6 "car" "t"
        if (s.indexOf("r") == 0) return; // true 2 "car" "r"
        if (s.isEmpty()) return; // true 3 "car" ""
        if (s.matches("[0-9]+")) return; // true 1 "car" "[0-9]+"
        if (Objects.equals(s, "cars")) return; // true 1 "car" "cars"
        if (s.compareTo("cars") == 0) return; // true 1 "car" "cars"
        if (s.repeat(99).equals(s)) return; // true 294 null "car"
    }

    static void objects(Light light, Spy spy) {
        if (light == Light.GREEN) return; // true 2 "RED" "GREEN"
        if (spy == null) return; // true 1 null null
        if (spy instanceof Runnable) return; // true 1 null null
        if (spy instanceof Runnable task) return; // true 1 null null
        if (List.of(10, 20, 30).contains(22)) return; // true 2 22 20
        if (Set.of("ab", "cd").contains("a")) return; // true 1 "a" "ab"
        if (new TreeSet<>(Set.of("ab")).contains("a")) return; // true 1 "a" "ab"
        if (Map.of('x', 1).containsKey('z')) return; // true 2 'z' 'x'
        if (List.of().contains("a")) return; // true 1e+300 "a" null
        if (List.of(1, 2).isEmpty()) return; // true 2 2 0
        if (spy.contains("a")) return; // true 1 "a" null
        if (Collections.unmodifiableList(spy).isEmpty()) return; // true 1 null 0
        if (List.of(spy).contains(light)) return; // true 1 "RED" null
        if (spy.equals(light)) return; // true 1 null "RED"
        for (Object item : List.of()) calls++; // enters 1 null null
        try {
            calls++;
        } catch (RuntimeException e) { // caught 1 null null
            calls--;
        }
    }

    static void switches(int n, char c, String s, Light light) {
        switch (n) { case -1, 3 + 6 -> calls++; case 7 -> calls--; } // case -1, 3 + 6 2 7 9 | no match 1 7 null
        switch (c) { case 'a' -> calls++; default -> calls--; } // case 'a' 2 'c' 'a'
        switch (s) { case "car,\"" -> calls++; default -> calls--; } // case "car,\"" 2 "car" "car,""
        switch (light) { case GREEN -> calls++; default -> calls--; } // case GREEN 1 "RED" "GREEN"
    }
}
