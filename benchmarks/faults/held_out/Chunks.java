package faults;

import java.util.ArrayList;
import java.util.List;

public final class Chunks {
    private Chunks() {}

    /**
     * Cuts a list into consecutive pieces of the same size (the final one may be smaller). Partitioning
     * {@code [a, b, c, d, e]} by 3 yields {@code [[a, b, c], [d, e]]}. No piece is ever empty.
     *
     * @param items the list to cut
     * @param size the desired size of each piece
     * @return the pieces, or an empty list if {@code items} is empty
     * @throws IllegalArgumentException if {@code size} is nonpositive
     */
    public static <T> List<List<T>> partition(List<T> items, int size) {
        if (size <= 0) {
            throw new IllegalArgumentException("size " + size);
        }
        List<List<T>> pieces = new ArrayList<>();
        for (long start = 0; start < items.size(); start += size) {
            int end = (int) Math.min(items.size(), start + size);
            pieces.add(new ArrayList<>(items.subList((int) start, end)));
        }
        return pieces;
    }
}
