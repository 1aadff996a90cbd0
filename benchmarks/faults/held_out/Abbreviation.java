package faults;

public final class Abbreviation {
    private Abbreviation() {}

    /**
     * Shortens a text to at most {@code width} characters, ending it with three dots if anything was cut.
     *
     * <pre>
     * Abbreviation.abbreviate(null, 4)      = null
     * Abbreviation.abbreviate("", 4)        = ""
     * Abbreviation.abbreviate("abcdefg", 6) = "abc..."
     * Abbreviation.abbreviate("abcdefg", 7) = "abcdefg"
     * Abbreviation.abbreviate("abcdefg", 8) = "abcdefg"
     * </pre>
     *
     * @param text the text to shorten, may be null
     * @param width the longest result allowed, must be at least 4
     * @return the shortened text, {@code null} for null input
     * @throws IllegalArgumentException if the width is too small
     */
    public static String abbreviate(String text, int width) {
        if (width < 4) {
            throw new IllegalArgumentException("Minimum width is 4");
        }
        if (text == null || text.length() <= width) {
            return text;
        }
        return text.substring(0, width - 3) + "...";
    }
}
