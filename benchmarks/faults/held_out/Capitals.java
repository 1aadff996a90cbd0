package faults;

public final class Capitals {
    private Capitals() {}

    /**
     * Upper-cases the first letter and leaves the others alone. Null and the empty string are returned
     * unchanged.
     *
     * @param word a word, or null
     * @return the word with a capital
     */
    public static String capitalize(String word) {
        if (word == null || word.isEmpty()) {
            return word;
        }
        char first = word.charAt(0);
        if (Character.isUpperCase(first)) {
            return word;
        }
        return Character.toUpperCase(first) + word.substring(1);
    }
}
