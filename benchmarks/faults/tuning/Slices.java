package faults;

import java.util.Arrays;

public final class Slices {
    private Slices() {}

    /**
     * Copies a part of an array.
     *
     * @param values the source
     * @param from the first index, inclusive
     * @param to the last index, exclusive
     * @return a new array of {@code to - from} elements
     * @throws IndexOutOfBoundsException if {@code from < 0}, {@code to > values.length}, or
     *     {@code from > to}
     */
    public static int[] slice(int[] values, int from, int to) {
        if (from < 0 || to > values.length || from > to) {
            throw new IndexOutOfBoundsException(from + ".." + to + " of " + values.length);
        }
        return Arrays.copyOfRange(values, from, to);
    }
}
