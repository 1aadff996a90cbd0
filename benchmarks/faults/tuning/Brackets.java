package faults;

public final class Brackets {
    private Brackets() {}

    /**
     * Checks that every opening parenthesis is closed, and none is closed before it is opened. Other
     * characters are skipped.
     *
     * <blockquote><pre>
     * isBalanced("f(g(x))") returns true
     * isBalanced("") returns true
     * isBalanced(")(") returns false
     * isBalanced("((x)") returns false
     * </pre></blockquote>
     */
    public static boolean isBalanced(String text) {
        int depth = 0;
        for (char c : text.toCharArray()) {
            if (c == '(') {
                depth++;
            } else if (c == ')' && --depth < 0) {
                return false;
            }
        }
        return depth == 0;
    }
}
