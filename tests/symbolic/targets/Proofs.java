package targets;

public class Proofs {
    private final int size;
    private final int[] cells = new int[4];

    enum Mode { ON, OFF }

    Proofs(int size) {
        this.size = size;
    }

    static int ranges(int n) {
        if (n > 80) {
            if (n < 50) { //: n < 50 true -> never true: line -1 already requires `n > 80`
                return n == 3 ? 1 : 2; //: n == 3 true -> never reached: line -2 already requires `n > 80`, and line -1 already requires `n < 50` //: n == 3 false -> never reached: line -2 already requires `n > 80`, and line -1 already requires `n < 50`
            }
        }
        return 0;
    }

    static int earlyReturn(long n, boolean unrelated) {
        if (n < 18) {
            return 2;
        }
        int extra = unrelated ? 1 : 0;
        return n < 5 ? 0 : extra; //: n < 5 true -> never true: line -4 already rules out `n < 18`
    }

    static int masked(int word) {
        int low = word & 0xFF;
        return low > 255 ? 1 : 0; //: low > 255 true -> never true: line -1 has `int low = word & 0xFF`
    }

    static int byItself(byte b) {
        return b == 0xFF ? 1 : 0; //: b == 0xFF true -> never true: `b == 0xFF` is false for all values
    }

    static int lateNullCheck(String name) {
        int length = name.length();
        return name == null ? 0 : length; //: name == null true -> never true: line -1 throws if `name` is null
    }

    static int lateZeroCheck(int a, int b) {
        int share = a / b;
        return b != 0 ? share : 0; //: b != 0 false -> never false: line -1 throws if `b` is zero
    }

    static int strings(String word) {
        if (word.equals("yes")) {
            return word.isEmpty() ? 1 : 2; //: word.isEmpty() true -> never true: line -1 already requires `word.equals("yes")`
        }
        return 0;
    }

    static int reals(double x) {
        return x > 1 && x * 2 < 1 ? 1 : 0; //: x * 2 < 1 true -> never true: line 0 already requires `x > 1`
    }

    static int acrossALoop(int n, int rounds) {
        if (n < 0) {
            return -1;
        }
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum += i;
        }
        return n == -5 ? sum : 0; //: n == -5 true -> never true: line -7 already rules out `n < 0`
    }

    int finalField() {
        return size > 9 && cells != null && this.size < 3 ? 1 : 0; //: this.size < 3 true -> never true: line 0 already requires `size > 9` //: cells != null false -> unknown: no input was found within the solver's bounds, and no proof that there is none
    }

    static int throughAHelper(int n) {
        check(n);
        return n == -1 ? 1 : 0; //: n == -1 true -> never true: line 4 already rules out `value < 0`
    }

    private static void check(int value) {
        if (value < 0) {
            throw new IllegalArgumentException();
        }
    }

    static int modes(Mode mode) {
        if (mode == Mode.ON) {
            return 1;
        }
        switch (mode) {
            case ON: //: mode case ON -> never taken: line -4 already rules out `mode == Mode.ON`
                return 2;
            default:
                return 3;
        }
    }

    static int unknownCall(String text) {
        return text.matches("[0-9]{4}x") && text.length() < 0 ? 1 : 0; //: text.matches("[0-9]{4}x") true -> unknown: it may depend on `String.matches`, of which the solver has no model //: text.length() < 0 false -> unknown: it may depend on `String.matches`, of which the solver has no model //: text.length() < 0 true -> never true: `text.length() < 0` is false for all values
    }

    private static int orphan(int n) { //: orphan -> unknown: no method that a test can call leads here
        return n;
    }
}
