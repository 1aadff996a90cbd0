package branchlight.runtime;

import java.math.BigDecimal;
import java.math.BigInteger;

/** How far apart two values are. Only final classes of the JDK are looked into, so no user's code runs. */
final class Gaps {
    static final double NEAR = 1e-300;
    static final double FAR = 1e300;

    private static final int LONGEST_SHOWN = 200;
    /** Bounds the work for one distance, whatever the size of the strings. */
    private static final int LONGEST_READ = 256;

    private Gaps() {}

    /** Zero for equal values, and 1 for others that have no measure. */
    static double between(Object a, Object b) {
        if (a == b) {
            return 0;
        }
        if (isWhole(a) && isWhole(b)) {
            return between(whole(a), whole(b));
        }
        if (isNumber(a) && isNumber(b)) {
            return between(((Number) a).doubleValue(), ((Number) b).doubleValue());
        }
        if (a instanceof Enum<?> x
                && b instanceof Enum<?> y
                && x.getDeclaringClass() == y.getDeclaringClass()) {
            return Math.abs(x.ordinal() - y.ordinal());
        }
        String x = text(a);
        String y = text(b);
        if (x != null && y != null) {
            return window(x, 0, y) + Math.max(0, x.length() - y.length());
        }
        // Beside a string or a number, any other string or number is nearer than null or a stranger.
        return x != null || y != null || isWhole(a) || isWhole(b) || isNumber(a) || isNumber(b) ? FAR : 1;
    }

    static double between(long a, long b) {
        long gap = a > b ? a - b : b - a;
        return gap >= 0 ? gap : gap + 0x1p64;
    }

    static double between(double a, double b) {
        double gap = a == b ? 0 : Math.abs(a - b);
        return gap < FAR ? gap : FAR;
    }

    /** From the text at {@code start} to the part: 1 for a missing character, less for a wrong one. */
    static double window(String text, int start, String part) {
        int shared = Math.max(0, Math.min(part.length(), text.length() - start));
        double sum = part.length() - shared;
        for (int i = 0; i < Math.min(shared, LONGEST_READ); i++) {
            int gap = Math.abs(text.charAt(start + i) - part.charAt(i));
            sum += gap == 0 ? 0 : 0.5 + 0.5 * gap / (gap + 8.0);
        }
        return sum;
    }

    /** The least {@link #window} over every start. */
    static double search(String text, String part) {
        int starts = Math.min(text.length() - part.length(), LONGEST_READ);
        double least = window(text, 0, part);
        for (int start = 1; start <= starts; start++) {
            least = Math.min(least, window(text, start, part));
        }
        return least;
    }

    /** The characters of a string or a builder, or null. */
    static String text(Object value) {
        if (value instanceof StringBuilder builder) {
            try {
                return builder.substring(0, Math.min(builder.length(), LONGEST_READ));
            } catch (IndexOutOfBoundsException shortenedByAnotherThread) {
                return null;
            }
        }
        return value instanceof String string ? string : null;
    }

    /** A side as {@link P.Miss} reports it. */
    static Object shown(Object value) {
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (isWhole(value) || value instanceof Double || value instanceof Float || value instanceof Boolean) {
            return value;
        }
        if (isNumber(value)) {
            return ((Number) value).doubleValue();
        }
        String text = text(value);
        return text != null && text.length() <= LONGEST_SHOWN ? text : null;
    }

    static boolean isWhole(Object value) {
        return value instanceof Integer
                || value instanceof Long
                || value instanceof Character
                || value instanceof Short
                || value instanceof Byte;
    }

    static long whole(Object value) {
        return value instanceof Character unit ? unit : ((Number) value).longValue();
    }

    private static boolean isNumber(Object value) {
        if (value instanceof BigDecimal decimal) { // converting a huge one can take seconds
            return value.getClass() == BigDecimal.class
                    && Math.abs(decimal.scale()) < LONGEST_READ
                    && decimal.unscaledValue().bitLength() < LONGEST_READ;
        }
        return value instanceof Double
                || value instanceof Float
                || value instanceof Number && (isWhole(value) || value.getClass() == BigInteger.class);
    }
}
