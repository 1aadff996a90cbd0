import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Conditions whose meaning a careless probe would change. The comments are as in Statements. */
public class Expressions {
    static final List<Object> LOG = new ArrayList<>();

    static class Overloaded {
        boolean equals(Overloaded other) {
            return LOG.add("own type");
        }

        boolean equals(char other) {
            return LOG.add("char");
        }

        @Override
        public boolean equals(Object other) {
            return super.equals(other) || LOG.add("object"); // false | true
        }
    }

    public static String run() {
        numbers(16_777_217, 16_777_216f, Double.NaN, 1000, 1000);
        calls("a", new Overloaded(), (short) 1);
        LOG.add(patterns("text") + patterns(1));
        order();
        return LOG.toString();
    }

    static void numbers(int whole, float rounded, double nan, Integer a, Integer b) {
        LOG.add(whole == rounded); // true
        LOG.add(whole == (double) rounded); // false
        LOG.add(Long.MAX_VALUE - whole > Long.MAX_VALUE - whole - 1); // true
        LOG.add(nan >= 0 || nan <= 0 || nan == nan); // false | false | false
        LOG.add(nan != nan && 0.0 * whole == -0.0); // true | true
        LOG.add(a == b); // false
        LOG.add(a <= b && a == 1000); // true | true
        LOG.add((Object) a == (Object) 1000); // false
        LOG.add(whole > 0 == rounded > 0); // true | true | true
        LOG.add((whole > 0 ? 1 : 2.0f) < /* 🎂 */ 2); // true | true
        Integer missing = null;
        try {
            LOG.add(missing < note(1)); // none
        } catch (NullPointerException e) { // caught
            LOG.add("unboxed first");
        }
    }

    @SuppressWarnings("unchecked")
    static void calls(String text, Overloaded value, short small) {
        LOG.add(new String(text) != text && text.intern() == "a"); // true | true
        if (value.equals(value) && value.equals('c') && value.equals(text)) LOG.add(1); // true | true | true
        if (List.of((short) 1).contains(small) && !text.equals(null)) LOG.add(2); // true | false
        List<String> polluted = (List<String>) (List<?>) List.of(1);
        if (text.equals(polluted.get(0)) || Objects.equals(null, polluted.get(0))) LOG.add(3); // false | false
        if (text.indexOf('a', 0) == 0 && Long.compare(small, 2) < 0) LOG.add(4); // true | true
        if (Expressions.<Boolean>same(true) && same(Boolean.TRUE)) LOG.add(5); // true | true
    }

    static int patterns(Object value) {
        if (!(value instanceof String text) || text.isEmpty()) { // true, false | false
            return 0;
        }
        Object copy;
        if ((copy = value) instanceof Integer number && number > 0) { // false | none
            return number; // never
        }
        return text.length() + copy.toString().length();
    }

    static void order() {
        int assigned;
        if (note(1) < note(2) && (assigned = note(3)) > 0) { // true | true
            LOG.add(assigned);
        }
        int i = 0;
        LOG.add(i++ < i++ ? i : -i); // true
    }

    static int note(int n) {
        LOG.add(n);
        return n;
    }

    static <T> T same(T value) {
        return value;
    }
}
