package faults;

public final class Clamping {
    private Clamping() {}

    /**
     * Returns the value nearest to {@code value} that lies within the closed range {@code [min..max]}.
     *
     * @param value the {@code int} value to constrain
     * @param min the lower bound (inclusive)
     * @param max the upper bound (inclusive)
     * @throws IllegalArgumentException if {@code min > max}
     */
    public static int clamp(int value, int min, int max) {
        if (min > max) {
            throw new IllegalArgumentException("min (" + min + ") is above max (" + max + ")");
        }
        if (value < min) {
            return min;
        }
        return value > max ? max : value;
    }
}
