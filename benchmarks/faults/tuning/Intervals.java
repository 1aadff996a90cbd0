package faults;

public final class Intervals {
    private Intervals() {}

    /**
     * Do two bookings clash? Each runs from its start up to, but not including, its end, so one that begins
     * the very minute that another finishes is fine.
     *
     * @return true if some minute belongs to both
     * @throws IllegalArgumentException if either booking does not end after it starts
     */
    public static boolean overlap(int firstStart, int firstEnd, int secondStart, int secondEnd) {
        if (firstEnd <= firstStart || secondEnd <= secondStart) {
            throw new IllegalArgumentException("Empty booking");
        }
        return firstStart < secondEnd && secondStart < firstEnd;
    }
}
