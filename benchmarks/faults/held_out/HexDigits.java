package faults;

public final class HexDigits {
    private HexDigits() {}

    /**
     * Value of one hexadecimal digit, in either case.
     *
     * @param c a character
     * @return a number between 0 and 15, or -1 when {@code c} is no hexadecimal digit
     */
    public static int valueOf(char c) {
        if (c >= '0' && c <= '9') {
            return c - '0';
        }
        if (c >= 'a' && c <= 'f') {
            return c - 'a' + 10;
        }
        if (c >= 'A' && c <= 'F') {
            return c - 'A' + 10;
        }
        return -1;
    }
}
