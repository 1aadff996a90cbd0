package faults;

public final class Probabilities {
    private Probabilities() {}

    /**
     * Converts a probability to odds, p / (1 - p). Certainty gives positive infinity.
     *
     * @param p the probability
     * @return the odds in favour
     * @throws IllegalArgumentException if {@code p} is NaN, or is not in the range [0, 1]
     */
    public static double odds(double p) {
        if (!(p >= 0 && p <= 1)) {
            throw new IllegalArgumentException("Not a probability: " + p);
        }
        if (p == 1) {
            return Double.POSITIVE_INFINITY;
        }
        return p / (1 - p);
    }
}
