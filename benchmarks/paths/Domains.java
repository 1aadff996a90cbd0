package paths;

/**
 * Methods whose inputs can all be run. Each starts by refusing, through {@link #within}, all but a few values
 * of each parameter, and it decides something on every way after that.
 */
public final class Domains {
    private static final int[] SQUARES = {0, 1, 4, 9, 16, 25, 36};

    private Domains() {}

    public static String triangle(int a, int b, int c) {
        within(a, -1, 8);
        within(b, -1, 8);
        within(c, -1, 8);
        if (a <= 0 || b <= 0 || c <= 0 || a + b <= c || a + c <= b || b + c <= a) {
            return "none";
        }
        int equal = 0;
        if (a == b) {
            equal++;
        }
        if (b == c) {
            equal++;
        }
        if (a == c) {
            equal++;
        }
        return equal == 0 ? "scalene" : equal == 1 ? "isosceles" : "equilateral";
    }

    public static int daysIn(int year, int month) {
        within(year, 1895, 2005);
        within(month, 0, 13);
        int days = switch (month) {
            case 4, 6, 9, 11 -> 30;
            case 2 -> 28;
            default -> 31;
        };
        if (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) && month == 2) {
            days++;
        }
        return month < 1 || month > 12 ? -1 : days;
    }

    public static int median(int a, int b, int c) {
        within(a, 0, 5);
        within(b, 0, 5);
        within(c, 0, 5);
        int[] items = {a, b, c};
        for (int end = 2; end > 0; end--) {
            for (int i = 0; i < end; i++) {
                if (items[i] > items[i + 1]) {
                    int old = items[i];
                    items[i] = items[i + 1];
                    items[i + 1] = old;
                }
            }
        }
        return items[1];
    }

    public static int leastMultiple(int a, int b) {
        within(a, -3, 20);
        within(b, -3, 20);
        int x = a;
        int y = b;
        while (y != 0) {
            int rest = x % y;
            x = y;
            y = rest;
        }
        int multiple = a / x * b;
        return multiple < 0 ? -multiple : multiple;
    }

    public static int subtractiveDivisor(int a, int b) {
        within(a, 1, 20);
        within(b, 1, 20);
        while (a != b) {
            if (a > b) {
                a -= b;
            } else {
                b -= a;
            }
        }
        return a > 10 ? 10 : a;
    }

    public static int collatz(int n) {
        within(n, -2, 200);
        int steps = 0;
        while (n > 1) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            steps++;
        }
        return 100 / steps;
    }

    public static int evenDigitMean(int n) {
        within(n, 0, 999);
        int sum = 0;
        int count = 0;
        do {
            if (n % 2 == 0) {
                sum += n % 10;
                count++;
            }
            n /= 10;
        } while (n > 0);
        return sum > 12 ? sum : sum / count;
    }

    public static boolean isPrime(int n) {
        within(n, -5, 200);
        if (n < 2) {
            return false;
        }
        for (int divisor = 2; divisor * divisor <= n; divisor++) {
            if (n % divisor == 0) {
                return false;
            }
        }
        return n != 4;
    }

    public static int squareRoot(int square) {
        within(square, -2, 40);
        int low = 0;
        int high = SQUARES.length - 1;
        while (low <= high) {
            int middle = (low + high) / 2;
            if (SQUARES[middle] == square) {
                return middle;
            } else if (SQUARES[middle] < square) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -1;
    }

    public static String fizzBuzz(int n) {
        within(n, 0, 100);
        String said = "";
        if (n % 3 == 0) {
            said += "Fizz";
        }
        if (n % 5 == 0) {
            said += "Buzz";
        }
        if (n % 15 == 0) {
            said += "!";
        }
        return n > 90 ? said + "?" : said;
    }

    public static int shipping(int weight, int zone, int parcels) {
        within(weight, 0, 40);
        within(zone, 0, 4);
        within(parcels, 0, 4);
        int price = weight > 30 ? 20 : weight > 10 ? 9 : 4;
        if (zone >= 3) {
            price *= 2;
        }
        if (price > 15 && parcels > 1) {
            price -= 5;
        }
        return price < 8 ? price : price / parcels;
    }

    public static int slope(int x1, int x2, int rise) {
        within(x1, -4, 4);
        within(x2, -4, 4);
        within(rise, -6, 6);
        if (rise == 0) {
            return 0;
        }
        int slope = rise / (x2 - x1);
        if (slope > 0 && x2 < x1 && rise > 0) {
            return -1;
        }
        return slope > 5 ? 5 : slope;
    }

    public static int roots(int a, int b, int c) {
        within(a, -4, 4);
        within(b, -6, 6);
        within(c, -4, 4);
        int discriminant = b * b - 4 * a * c;
        if (discriminant < 0) {
            return a * c < 0 ? -1 : 0;
        }
        if (discriminant == 0) {
            return -b / (2 * a);
        }
        return b == 0 && a > 0 && c > 0 ? 1 : 2;
    }

    public static int bits(int word) {
        within(word, 0, 255);
        int kind = (word & 0x0F) == 0x0F ? 1 : 0;
        if ((word & 0x03) == 0) {
            kind += 2;
        }
        if ((word & word - 1) == 0) {
            kind += 4;
        }
        return (byte) word < 0 && word >> 4 < 8 ? -1 : kind;
    }

    public static int hexDigit(int code) {
        within(code, 0, 127);
        char c = (char) code;
        int value = -1;
        if (Character.isDigit(c)) {
            value = c - '0';
        }
        if (Character.isLetter(c) && Character.toLowerCase(c) <= 'f') {
            value = Character.toLowerCase(c) - 'a' + 10;
        }
        return value > 9 ? value : c == ' ' ? 0 : value;
    }

    public static int overlap(int start, int end, int point) {
        within(start, 0, 9);
        within(end, 0, 9);
        within(point, 0, 9);
        int low = Math.min(start, end);
        int high = Math.max(start, end);
        if (point < low) {
            point = low;
        }
        if (point > high) {
            point = high;
        }
        return point == low && start < end ? 0 : 100 * (point - low) / (high - low);
    }

    public static int interest(int balance, int years) {
        within(balance, 0, 150);
        within(years, 0, 3);
        for (int year = 0; year < years; year++) {
            balance += balance >= 100 ? balance / 10 : 1;
        }
        return balance < 100 ? 0 : balance;
    }

    public static int turnstile(int first, int second) {
        within(first, 0, 3);
        within(second, 0, 3);
        boolean open = false;
        int passed = 0;
        for (int event : new int[] {first, second}) {
            switch (event) {
                case 1 -> open = true;
                case 2 -> {
                    if (open) {
                        passed++;
                    }
                    open = false;
                }
                default -> { }
            }
        }
        return passed > 0 ? 1 : 0;
    }

    public static int safeShare(int total, int people) {
        within(total, 0, 30);
        within(people, -2, 6);
        int share;
        try {
            share = total / people;
        } catch (ArithmeticException e) {
            share = -1;
        }
        if (share < 0) {
            return people > 0 ? 1 : 0;
        }
        return total % share;
    }

    public static int grade(int points, int most) {
        within(points, 0, 40);
        within(most, 1, 40);
        double part = (double) points / most;
        if (points > most) {
            return part < 1 ? -2 : -1;
        }
        return part >= 0.9 ? 1 : part >= 0.5 ? 2 : 3;
    }

    public static int staircase(int rows, int width) {
        within(rows, 0, 4);
        within(width, 0, 4);
        int cells = 0;
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column <= row && column < width; column++) {
                cells++;
            }
        }
        return rows * width / cells;
    }

    public static int account(int balance, int amount) {
        within(balance, 0, 20);
        within(amount, -5, 25);
        int[] books = {balance, 0};
        if (amount > 0 && amount <= books[0]) {
            books[0] -= amount;
            books[1] += amount;
        }
        if (books[0] == 0) {
            return balance / books[1];
        }
        return books[1] > books[0] ? 1 : 0;
    }

    private static void within(int value, int low, int high) {
        if (value < low || value > high) {
            throw new IllegalArgumentException("Out of range.");
        }
    }
}
