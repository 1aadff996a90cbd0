package faults;

public final class Checksums {
    private Checksums() {}

    /**
     * Applies the Luhn check that card numbers carry. Going leftwards from the last digit, every second digit
     * is doubled, and nine is taken from a product that has two digits. The total must be a multiple of ten.
     *
     * @param number decimal digits only
     * @return whether the check digit is right; false for null, an empty string or any other character
     */
    public static boolean passesLuhn(String number) {
        if (number == null || number.isEmpty()) {
            return false;
        }
        int total = 0;
        boolean doubled = false;
        for (int i = number.length() - 1; i >= 0; i--) {
            char c = number.charAt(i);
            if (c < '0' || c > '9') {
                return false;
            }
            int digit = doubled ? 2 * (c - '0') : c - '0';
            total += digit > 9 ? digit - 9 : digit;
            doubled = !doubled;
        }
        return total % 10 == 0;
    }
}
