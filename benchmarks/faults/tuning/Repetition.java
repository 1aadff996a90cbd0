package faults;

import java.util.Objects;

public final class Repetition {
    private Repetition() {}

    /**
     * Returns a string made of the given number of copies of {@code unit}. For example,
     * {@code repeat("ho", 3)} returns the string {@code "hohoho"}.
     *
     * @param unit any non-null string
     * @param count the number of times to repeat it; a nonnegative integer of at most 1000
     * @throws IllegalArgumentException if {@code count} is negative
     * @throws IllegalArgumentException if {@code count} is over 1000
     */
    public static String repeat(String unit, int count) {
        Objects.requireNonNull(unit);
        if (count < 0 || count > 1000) {
            throw new IllegalArgumentException("invalid count: " + count);
        }
        StringBuilder all = new StringBuilder();
        for (int i = 0; i < count; i++) {
            all.append(unit);
        }
        return all.toString();
    }
}
