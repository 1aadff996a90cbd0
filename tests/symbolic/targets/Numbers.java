package targets;

public class Numbers {
    private static final int LIMIT = 250;
    private static final int[] SQUARES = {0, 1, 4, 9, 16, 25, 36};

    enum Size { SMALL, MEDIUM, LARGE }

    static int simple(int n) {
        return n > 10 && n % 3 == 0 ? 1 : 0; //: n % 3 == 0 true -> simple(12)
    }

    static int boundary(int weight) {
        return weight > LIMIT ? 1 : 0; //: weight > LIMIT true -> boundary(251)
    }

    static int least(int n) {
        return n > 1000 && n % 7 == 3 ? 1 : 0; //: n % 7 == 3 true -> least(1004)
    }

    static int checksum(int a, long b) {
        return a * 31 + 7 == 1_000_005 && (b ^ a) >>> 3 == 123_456_789L ? 1 : 0;
    }

    static int overflow(int a) {
        return a + 1 < a ? 1 : 0; //: a + 1 < a true -> overflow(2147483647)
    }

    static int narrow(byte b, short s, char c) {
        b += 100;
        if (b < -100 && (byte) s == -1 && s > 0) { //: s > 0 true -> narrow(28, 255, '\x00')
            return 1;
        }
        return c > 'z' ? 2 : 3; //: c > 'z' true -> narrow(0, 0, '{')
    }

    static int product(long a, long b) {
        return a > 1 && b > a && a * b == 10_403 ? 1 : 0; //: a * b == 10_403 true -> product(101, 103)
    }

    static int real(double price, double rate) {
        if (price > 99.5) { //: price > 99.5 true -> real(100.0, 0.0)
            return price * rate / 4 == 75 ? 1 : 2; //: price * rate / 4 == 75 true -> real(100.0, 3.0)
        }
        return price > 0.25 && price < 0.3 ? 3 : 4;
    }

    static int cast(double d, float f) {
        if ((int) d == 41 && d != 41) {
            return 1;
        }
        return f + 1 == f && f < Float.MAX_VALUE && f > 0 ? 2 : 3;
    }

    static int boxed(Integer count, Boolean flag) {
        if (count == null) { //: count == null true -> boxed(null, False)
            return -1;
        }
        return flag && count * 2 == 84 ? 1 : 0; //: count * 2 == 84 true -> boxed(42, True)
    }

    static int sizes(Size size, int n) {
        switch (n) {
            case 70:
            case 80:
                n++;
            case 900: //: n case 900 -> sizes(SMALL, 900)
                break;
            default:
                return size == Size.LARGE ? 1 : 0; //: size == Size.LARGE true -> sizes(LARGE, 0)
        }
        return switch (size) {
            case SMALL -> n;
            case MEDIUM, LARGE -> -n;
        };
    }

    static int triangle(int n) {
        int sum = 0;
        for (int i = 1; i <= n; i++) {
            sum += i * 1000 + n;
        }
        return sum == 15_025 ? 1 : 0; //: sum == 15_025 true -> triangle(5)
    }

    static int table(int index) {
        return index >= 0 && index < SQUARES.length && SQUARES[index] == 25 ? 1 : 0;
    }

    static int arrays(int[] values, int at) {
        if (values.length == 3 && values[0] + values[2] == 777) {
            return values[at] == 5000 ? 1 : 2;
        }
        return 0;
    }

    static int library(int a, double x) {
        if (Math.floorMod(a, 7) == 6 && a < -100 && Integer.bitCount(a) == 27) {
            return 1;
        }
        return Math.round(x) == 3 && Math.max(x, 2.75) > 3 ? 2 : 3;
    }

    static int caught(int a, int b) {
        try {
            return Math.addExact(a, 1) / (b - 4321);
        } catch (ArithmeticException tooLarge) {
            return b == 4321 ? -1 : -2;
        }
    }

    public static int viaHelper(int n) {
        return helper(n * 2 + 1);
    }

    private static int helper(int odd) {
        return odd == 1235 ? 1 : 0; //: odd == 1235 true -> viaHelper(617)
    }

    static int factorial(int n) {
        return n > 0 && n < 10 && recursive(n) == 720 ? 1 : 0; //: recursive(n) == 720 true -> factorial(6)
    }

    private static int recursive(int n) {
        return n <= 1 ? 1 : n * recursive(n - 1);
    }
}
