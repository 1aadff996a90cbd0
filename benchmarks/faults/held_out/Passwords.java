package faults;

public final class Passwords {
    private Passwords() {}

    /**
     * Tells whether a password meets the policy. It must:
     * <ol>
     * <li>be at least eight characters long,
     * <li>contain a letter, and
     * <li>contain a digit.
     * </ol>
     *
     * @param password the proposed password; {@code null} returns {@code false}
     */
    public static boolean isAcceptable(String password) {
        if (password == null || password.length() < 8) {
            return false;
        }
        boolean letter = false;
        boolean digit = false;
        for (char c : password.toCharArray()) {
            letter |= Character.isLetter(c);
            digit |= Character.isDigit(c);
        }
        return letter && digit;
    }
}
