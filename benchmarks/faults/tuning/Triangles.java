package faults;

public final class Triangles {
    private Triangles() {}

    /**
     * Names the triangle with these sides: "equilateral", "isosceles" or "scalene". Lengths that cannot be
     * joined up, because two together are no longer than the third, give "none". Works for all positive ints.
     *
     * @throws IllegalArgumentException if any side is 0 or less
     */
    public static String kind(int a, int b, int c) {
        if (a <= 0 || b <= 0 || c <= 0) {
            throw new IllegalArgumentException("Sides must be positive");
        }
        if ((long) a + b <= c || (long) a + c <= b || (long) b + c <= a) {
            return "none";
        }
        if (a == b && b == c) {
            return "equilateral";
        }
        return a == b || b == c || a == c ? "isosceles" : "scalene";
    }
}
