package faults;

public final class Divisors {
    private Divisors() {}

    /**
     * Greatest common divisor, by Euclid's algorithm. Signs are ignored, so the result is always
     * non-negative. By convention {@code gcd(0, 0) == 0}.
     */
    public static long gcd(int first, int second) {
        long a = first;
        long b = second;
        while (b != 0) {
            long rest = a % b;
            a = b;
            b = rest;
        }
        return Math.abs(a);
    }
}
