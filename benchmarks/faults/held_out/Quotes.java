package faults;

public final class Quotes {
    private Quotes() {}

    /**
     * Strips one pair of double quotes from around a value. Anything that is not enclosed in a pair comes
     * back as it is; this method never throws for a non-null argument.
     *
     * @param text not null
     * @return the text inside the quotes, not null
     */
    public static String unquote(String text) {
        if (text.length() >= 2 && text.startsWith("\"") && text.endsWith("\"")) {
            return text.substring(1, text.length() - 1);
        }
        return text;
    }
}
