package faults;

import java.util.NoSuchElementException;

public final class Extremes {
    private Extremes() {}

    /**
     * Finds the warmest of a day's temperature readings.
     *
     * @param readings degrees Celsius
     * @return the greatest element of {@code readings}
     * @throws NoSuchElementException if the array is empty
     */
    public static int highest(int[] readings) {
        if (readings.length == 0) {
            throw new NoSuchElementException("No readings");
        }
        int best = readings[0];
        for (int reading : readings) {
            if (reading > best) {
                best = reading;
            }
        }
        return best;
    }
}
