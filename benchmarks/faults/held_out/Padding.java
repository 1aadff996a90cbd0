package faults;

public final class Padding {
    private Padding() {}

    /**
     * <p>Left pads a String with a specified character, to a size of at most 200.</p>
     *
     * <pre>
     * Padding.leftPad(null, *, *)     = null
     * Padding.leftPad("", 3, '0')     = "000"
     * Padding.leftPad("42", 5, '0')   = "00042"
     * Padding.leftPad("42", 1, '0')   = "42"
     * Padding.leftPad("42", -1, '0')  = "42"
     * </pre>
     *
     * @param text  the String to pad out, may be null
     * @param size  the size to pad to
     * @param filler  the character to pad with
     * @return the padded String, <code>null</code> if null String input
     */
    public static String leftPad(String text, int size, char filler) {
        if (text == null) {
            return null;
        }
        StringBuilder padded = new StringBuilder();
        for (int i = text.length(); i < Math.min(size, 200); i++) {
            padded.append(filler);
        }
        return padded.append(text).toString();
    }
}
