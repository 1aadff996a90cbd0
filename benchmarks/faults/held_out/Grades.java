package faults;

public final class Grades {
    private Grades() {}

    /**
     * Turns an exam score into a letter.
     *
     * <table>
     *   <caption>Bands</caption>
     *   <tr><th>Score</th><th>Letter</th></tr>
     *   <tr><td>90 to 100</td><td>A</td></tr>
     *   <tr><td>80 to 89</td><td>B</td></tr>
     *   <tr><td>65 to 79</td><td>C</td></tr>
     *   <tr><td>below 65</td><td>F</td></tr>
     * </table>
     *
     * @throws IllegalArgumentException unless the score is between 0 and 100 inclusive
     */
    public static char letter(int score) {
        if (score < 0 || score > 100) {
            throw new IllegalArgumentException("score " + score);
        }
        if (score >= 90) {
            return 'A';
        }
        if (score >= 80) {
            return 'B';
        }
        return score >= 65 ? 'C' : 'F';
    }
}
