package shop;

import java.io.BufferedReader;
import java.io.IOException;

public class Routes {
    private int level;
    private volatile boolean ready;

    public static int share(int sum, int people) {
        if (sum < 0) {
            return 0;
        }
        int each = sum / (people - 3);
        return each > 9 && sum < 5 ? 1 : 0;
    }

    public static void sort(int[] a) {
        for (int i = 1; i < a.length; i++) {
            for (int j = i; j > 0 && a[j - 1] > a[j]; j--) {
                int old = a[j];
                a[j] = a[j - 1];
                a[j - 1] = old;
            }
        }
    }

    public static int depth(int n) {
        return n <= 0 ? 0 : 1 + depth(n - 1);
    }

    public int raise(int by) {
        level = 5;
        return hidden(by);
    }

    private int hidden(int by) {
        return by + level == 77 ? 1 : 0;
    }

    public static int read(BufferedReader in) throws IOException {
        return in.readLine() == null ? 0 : 1;
    }

    public static int quit(int code) {
        if (code == 3) {
            System.exit(code);
        }
        return code;
    }

    public int stored(int[] a) {
        level = 1;
        a[0] = 1;
        return level != 1 || a[0] != 1 ? 1 : 0;
    }

    // In each of these the first path only looks impossible.

    public static int alias(int[] a, int[] b) {
        a[0] = 1;
        b[0] = 2;
        return a[0] == 2 ? 1 : 0;
    }

    public int called(Runnable other) {
        level = 1;
        other.run();
        return level == 2 ? 1 : 0;
    }

    public int raced() {
        ready = false;
        return ready ? 1 : 0;
    }

    public int locked(Object lock) {
        level = 1;
        synchronized (lock) {
            return level == 2 ? 1 : 0;
        }
    }

    public static int caught(int[] a, int n) {
        int step = 0;
        try {
            step = n > 4 ? 1 : 2;
            a[n] = 0;
        } catch (RuntimeException e) {
            return step == 1 ? 1 : 0;
        }
        return 2;
    }

    // For Java 8, and since JDK 19, toString is called before the next operand is evaluated.
    public String printed(Object other) {
        level = 1;
        return other + (level == 2 ? "changed" : "kept");
    }

    private static int shared;

    static class Late {
        static {
            shared = 2;
        }

        Late(int size) {}
    }

    public static Object initialised() {
        shared = 1;
        return new Late(shared == 2 ? 1 : 0);
    }
}
