package faults;

public final class Masks {
    private Masks() {}

    /**
     * Hides all but the last four characters of an account number, e.g. "12345678" becomes "****5678".
     * Numbers of four characters or fewer are shown in full.
     *
     * @throws NullPointerException if number is {@code null}
     */
    public static String mask(String number) {
        StringBuilder masked = new StringBuilder(number);
        for (int i = 0; i < number.length() - 4; i++) {
            masked.setCharAt(i, '*');
        }
        return masked.toString();
    }
}
