package branchlight.worker.sandbox;

import branchlight.runtime.P;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** Small changes to a constant. It is a Boolean, a Long, a Double or a String, and its kind is its Java type. */
final class Constants {
    private static final int LONGEST = 300;
    private static final String COMMON = "aaexzAZ00159  .,-_/:+=&;<>#\n\t\r\"'\\";
    private static final String RARE = "\0\37\177\200\240\351\u0416\u20ac\ud83d\ude00\uffff";
    private static final double[] SPECIAL = {
        0, -0.0, 0.5, -1, 1e-10, 1e10, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
    };

    private final SplittableRandom random;
    private final List<String> strings;
    private final List<?> numbers;

    /** The strings and numbers are those that the code mentions. Neither list is empty. */
    Constants(SplittableRandom random, List<String> strings, List<?> numbers) {
        this.random = random;
        this.strings = strings;
        this.numbers = numbers;
    }

    /** As {@link Builder} reads it. */
    static Object node(String kind, Object value) {
        return switch (kind) {
            case "long", "short", "byte", "char", "float" -> List.of(kind, value);
            default -> value;
        };
    }

    Object varied(String kind, Object value) {
        if (value instanceof String text) {
            return shortened(varied(text), text);
        }
        if (value instanceof Long whole) {
            return narrowed(kind, kind.equals("char") && random.nextBoolean() ? unit() : varied(whole));
        }
        return value instanceof Double real ? (Object) varied(real) : (Object) !(Boolean) value;
    }

    /** Changed by the two sides of a comparison that went the wrong way. */
    Object towards(String kind, Object value, P.Miss miss) {
        boolean swap = random.nextInt(4) == 0;
        Object have = swap ? miss.right() : miss.left();
        Object want = swap ? miss.left() : miss.right();
        if (value instanceof String text && have != null && want != null) {
            return shortened(respelled(text, have, want), text);
        }
        if (!(value instanceof Number held && number(have) != null && number(want) != null)) {
            return varied(kind, value);
        }
        int way = random.nextInt(4);
        int step = random.nextInt(2) * (random.nextInt(3) - 1);
        if (held instanceof Double real) {
            double goal = number(want).doubleValue();
            double gap = goal - number(have).doubleValue();
            return step + (way == 0 ? goal : way == 1 ? real - gap : way == 2 ? real + gap : real + gap / 2);
        }
        long whole = held.longValue();
        long goal = number(want).longValue();
        long gap = goal - number(have).longValue();
        long moved = way == 0 ? goal : way == 1 ? whole - gap : way == 2 ? whole + gap : whole + gap / 2;
        return narrowed(kind, moved + step);
    }

    private String respelled(String text, Object have, Object want) {
        if (number(have) != null && number(want) != null) {
            long from = number(have).longValue();
            long to = number(want).longValue();
            if (random.nextInt(4) == 0 && Math.abs(to - from) < LONGEST) { // it may be a length
                return resized(text, (int) (text.length() + to - from));
            }
            return random.nextInt(4) == 0
                    ? replaced(text, Long.toString(from), Long.toString(to))
                    : replaced(text, String.valueOf((char) from), String.valueOf((char) to));
        }
        return random.nextInt(5) == 0 ? want.toString() : replaced(text, have.toString(), want.toString());
    }

    /** If the old part is not there, the new one goes in anywhere. */
    private String replaced(String text, String old, String fresh) {
        int at = text.indexOf(old, random.nextInt(text.length() + 1));
        at = at < 0 ? text.lastIndexOf(old) : at;
        if (at < 0) {
            return inserted(text, fresh);
        }
        return text.substring(0, at) + fresh + text.substring(random.nextInt(4) == 0 ? at : at + old.length());
    }

    private String resized(String text, int length) {
        return length <= text.length()
                ? text.substring(0, Math.max(length, 0))
                : text + String.valueOf(text.isEmpty() ? 'a' : text.charAt(text.length() - 1))
                        .repeat(length - text.length());
    }

    private String varied(String text) {
        if (text.isEmpty()) {
            return token();
        }
        int start = random.nextInt(text.length());
        int end = Math.min(text.length(), start + 1 + random.nextInt(1 + random.nextInt(8)));
        String before = text.substring(0, start);
        return switch (random.nextInt(14)) {
            case 0, 1, 2 -> inserted(text, token());
            case 3, 4 -> inserted(text, String.valueOf(unit()));
            case 5, 6 -> before + unit() + text.substring(start + 1);
            case 7 -> before + token() + text.substring(end);
            case 8, 9 -> before + text.substring(end);
            case 10 -> random.nextBoolean() ? before : text.substring(end);
            case 11 -> inserted(text, text.substring(start, end).repeat(1 + random.nextInt(1 + random.nextInt(20))));
            case 12 -> before + text.substring(start, end).toUpperCase(Locale.ROOT) + text.substring(end);
            default -> token();
        };
    }

    private long varied(long whole) {
        long sign = random.nextBoolean() ? 1 : -1;
        return switch (random.nextInt(10)) {
            case 0, 1 -> whole + sign;
            case 2 -> whole + sign * (1L << random.nextInt(1 + random.nextInt(63)));
            case 3 -> -whole;
            case 4 -> sign > 0 ? whole * 10 : whole / 10;
            case 5 -> sign > 0 ? whole * 2 : whole / 2;
            case 6, 7 -> random.nextInt(-2, 12);
            default -> mentioned().longValue() + sign * random.nextInt(2);
        };
    }

    private double varied(double real) {
        return switch (random.nextInt(6)) {
            case 0 -> SPECIAL[random.nextInt(SPECIAL.length)];
            case 1 -> mentioned().doubleValue();
            case 2 -> real + (random.nextBoolean() ? 1 : -1) * Math.pow(10, -random.nextInt(1, 7));
            case 3 -> random.nextBoolean() ? real * 2 : real / 2;
            default -> varied((long) real);
        };
    }

    private String inserted(String text, String part) {
        int way = random.nextInt(4);
        int at = way == 0 ? 0 : way == 1 ? text.length() : random.nextInt(text.length() + 1);
        return text.substring(0, at) + part + text.substring(at);
    }

    private String token() {
        return random.nextInt(6) == 0
                ? Long.toString(varied(mentioned().longValue()))
                : strings.get(random.nextInt(strings.size()));
    }

    private char unit() {
        int way = random.nextInt(16);
        String from = way < 6 ? token() : way < 12 ? COMMON : way < 13 ? RARE : "";
        return from.isEmpty() ? (char) random.nextInt(32, 127) : from.charAt(random.nextInt(from.length()));
    }

    private Number mentioned() {
        return (Number) numbers.get(random.nextInt(numbers.size()));
    }

    private static String shortened(String text, String original) {
        return text.substring(0, Math.min(text.length(), Math.max(LONGEST, original.length())));
    }

    private static Number number(Object side) {
        return side instanceof Character unit ? (Number) (int) unit : side instanceof Number given ? given : null;
    }

    private static long narrowed(String kind, long whole) {
        return switch (kind) {
            case "byte" -> (byte) whole;
            case "short" -> (short) whole;
            case "char" -> (char) whole;
            case "int" -> (int) whole;
            default -> whole;
        };
    }
}
