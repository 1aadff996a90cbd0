package faults;

public final class Occurrences {
    private Occurrences() {}

    /**
     * Counts how often one string appears in another. Matches do not overlap.
     *
     * <pre>{@code
     * count("banana", "an");  // 2
     * count("aaaa", "aa");    // 2
     * count("banana", "x");   // 0
     * }</pre>
     *
     * @return the number of matches, 0 if either string is {@code null} or empty
     */
    public static int count(String text, String part) {
        if (text == null || part == null || part.isEmpty()) {
            return 0;
        }
        int found = 0;
        int at = text.indexOf(part);
        while (at >= 0) {
            found++;
            at = text.indexOf(part, at + part.length());
        }
        return found;
    }
}
