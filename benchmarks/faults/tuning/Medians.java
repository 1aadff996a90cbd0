package faults;

import java.util.Arrays;

public final class Medians {
    private Medians() {}

    /**
     * Computes the median. With an even number of samples, that is the mean of the two in the middle. The
     * array is left as it was.
     *
     * @param samples the samples, in any order
     * @return the median
     * @throws IllegalArgumentException if {@code samples} is null or empty
     */
    public static double median(int[] samples) {
        if (samples == null || samples.length == 0) {
            throw new IllegalArgumentException("No samples");
        }
        int[] sorted = samples.clone();
        Arrays.sort(sorted);
        int middle = sorted.length / 2;
        if (sorted.length % 2 == 1) {
            return sorted[middle];
        }
        return ((long) sorted[middle - 1] + sorted[middle]) / 2.0;
    }
}
