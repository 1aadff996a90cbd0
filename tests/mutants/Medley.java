package lab;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.logging.Logger;

/** Every form that is rewritten. With no mutant on, `all` must give what the plain class gives. */
public class Medley {
    private static final int LIMIT = 3;
    private static final int[] SQUARES = squares();
    private static final Logger LOG = Logger.getLogger("lab");

    private final List<Object> seen = new ArrayList<>();
    private int calls;

    public static String all(int n, long big, double real, String text) {
        Medley medley = new Medley();
        medley.numbers(n, big, real);
        medley.steps(n);
        medley.flow(n, text);
        medley.results(n, text);
        return String.valueOf(medley.seen.hashCode()) + ' ' + medley.calls;
    }

    private void numbers(int n, long big, double real) {
        Integer boxed = n;
        char letter = (char) ('a' + n % 26);
        float small = (float) real / 3 + big;
        see(n + big, n - /* 🎟 < */ boxed, n * n, big / 7, n & 5 | 8 ^ n, letter + 1, -n, -real, -letter);
        see(n << big, n >> 1, n >>> 28, big << n, big >>> 60, real % 2.5, small * small, "é" + n + 1);
        see(n < LIMIT, 2 >= n, letter > 'b', big <= small, real > 0, boxed >= boxed, boxed == (Integer) n);
        see(n > 0 ? 1 : 'x', n > 0 ? 1 : 2, SQUARES[n & 3], n <= Integer.MAX_VALUE);
    }

    private void steps(int n) {
        byte low = 127;
        char letter = 'z';
        int[] cells = {1, 2, 3};
        int at = 0;
        low += n;
        letter -= 0.5;
        cells[at++] *= 2;
        cells[at] >>>= 1L;
        this.calls |= 4;
        see(low++, --letter, cells[at--], ++cells[0], low, letter, at, cells[1]);
        IntSupplier next = () -> calls++;
        for (int i = 0, j = 9; i < j; i++, j--, see(i)) {
            calls += next.getAsInt();
        }
    }

    private void flow(int n, Object value) {
        int length;
        if (!(value instanceof String text) || (length = text.length()) == 0) {
            see("nothing");
            return;
        }
        assert length > 0;
        LOG.finest("length " + (length + 1));
        if (text.isEmpty()) see(0);
        else if (length > n) see(text.charAt(0), true);
        else see(length);
        switch (n) {
            case 1 -> see("one");
            case LIMIT + 1 -> calls++;
            default -> see(switch (length) {
                case 1 -> calls--;
                default -> -1;
            });
        }
    }

    private void results(int n, String text) {
        see(odd(n), boxed(n), narrow(n), name(text), list(n), maybe(text), same(text));
        see(supplier(n).getAsInt());
    }

    private static boolean odd(int n) {
        return(n & 1) != 0;
    }

    private static Long boxed(int n) {
        if (n < 0) return null;
        return (long) n;
    }

    private static byte narrow(int n) {
        if (n == 0) {
            return 0;
        }
        return 5;
    }

    private static String name(String text) {
        return text == null ? "none" : text;
    }

    private static List<? extends Number> list(int n) {
        return List.of(n);
    }

    private static Optional<String> maybe(String text) {
        return Optional.ofNullable(text);
    }

    private static <T> T same(T value) {
        return value;
    }

    private static IntSupplier supplier(int n) {
        return () -> {
            return n * 2;
        };
    }

    private static int[] squares() {
        int[] squares = new int[4];
        for (int i = 0; i < squares.length; i++) {
            squares[i] = i * i;
        }
        return squares;
    }

    private void see(Object... values) {
        for (Object value : values) {
            seen.add(value == null ? "null" : value.getClass().getSimpleName() + value);
        }
    }
}
