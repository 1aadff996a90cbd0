package faults;

public final class Prefixes {
    private Prefixes() {}

    /**
     * The longest start that two strings share. {@code common("flower", "flow")} is {@code "flow"}, while
     * {@code common("dog", "cat")} is {@code ""}.
     *
     * @return the shared prefix; never null. A null argument is treated as the empty string.
     */
    public static String common(String first, String second) {
        if (first == null || second == null) {
            return "";
        }
        int limit = Math.min(first.length(), second.length());
        int same = 0;
        while (same < limit && first.charAt(same) == second.charAt(same)) {
            same++;
        }
        return first.substring(0, same);
    }
}
