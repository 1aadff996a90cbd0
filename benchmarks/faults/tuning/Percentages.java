package faults;

public final class Percentages {
    private Percentages() {}

    /**
     * The share that {@code part} is of {@code whole}, in percent, rounded half up.
     *
     * @throws IllegalArgumentException if {@code whole <= 0}, or if {@code part} is negative
     */
    public static long share(int part, int whole) {
        if (part < 0 || whole < 0) {
            throw new IllegalArgumentException("Negative count");
        }
        if (whole == 0) {
            throw new IllegalArgumentException("Nothing to take a share of");
        }
        return (200L * part + whole) / (2L * whole);
    }
}
