package faults;

public final class PowersOfTwo {
    private PowersOfTwo() {}

    /**
     * Returns {@code true} if {@code n} is one of 1, 2, 4, 8 and so on. Returns {@code false} if {@code n} is
     * zero or negative.
     */
    public static boolean isPowerOfTwo(long n) {
        return n > 0 && (n & (n - 1)) == 0;
    }
}
