package faults;

public final class Columns {
    private Columns() {}

    /**
     * Spreadsheet column heading for a 1-based column number (1 -&gt; A, 26 -&gt; Z, 27 -&gt; AA).
     *
     * @param number the column
     * @return its letters
     * @throws IllegalArgumentException if number &lt; 1
     */
    public static String name(int number) {
        if (number < 1) {
            throw new IllegalArgumentException("Columns start at 1");
        }
        StringBuilder letters = new StringBuilder();
        int rest = number;
        while (rest > 0) {
            letters.insert(0, (char) ('A' + (rest - 1) % 26));
            rest = (rest - 1) / 26;
        }
        return letters.toString();
    }
}
