package faults;

public final class Factorials {
    private Factorials() {}

    /**
     * Returns n!, the product of the numbers from 1 to n.
     *
     * <p><strong>Preconditions</strong>: 20! is the largest factorial that fits in a {@code long}.</p>
     *
     * @param n argument
     * @return {@code n!}
     * @throws IllegalArgumentException if {@code n < 0}.
     * @throws ArithmeticException if {@code n > 20}: the result would overflow.
     */
    public static long factorial(int n) {
        if (n < 0) {
            throw new IllegalArgumentException("n is negative");
        }
        if (n > 20) {
            throw new ArithmeticException("overflow");
        }
        long product = 1;
        for (int factor = 2; factor <= n; factor++) {
            product *= factor;
        }
        return product;
    }
}
