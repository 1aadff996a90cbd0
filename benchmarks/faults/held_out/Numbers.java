package faults;

public final class Numbers {
    private Numbers() {}

    /**
     * Converts a string to an int, with a default for when that fails.
     *
     * <p>If the string is {@code null}, the default is returned.</p>
     *
     * <pre>
     *   Numbers.toInt(null, 1)  = 1
     *   Numbers.toInt("", 1)    = 1
     *   Numbers.toInt(" 12", 0) = 12
     * </pre>
     *
     * @param text  the string to convert, may be null
     * @param fallback  the default value
     * @return the int that the string stands for, or {@code fallback} if it stands for none
     */
    public static int toInt(String text, int fallback) {
        if (text == null || text.isEmpty()) {
            return fallback;
        }
        try {
            return Integer.parseInt(text.trim());
        } catch (NumberFormatException e) {
            return fallback; // not a number
        }
    }
}
