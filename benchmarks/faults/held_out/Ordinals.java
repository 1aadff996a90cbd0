package faults;

public final class Ordinals {
    private Ordinals() {}

    /**
     * English ordinal for a position: {@code ordinal(1)} returns {@code "1st"}, {@code ordinal(22)} returns
     * {@code "22nd"}, and {@code ordinal(111)} returns {@code "111th"}. Mind the teens, which all take "th".
     *
     * @throws IllegalArgumentException if {@code position} is zero or negative
     */
    public static String ordinal(int position) {
        if (position <= 0) {
            throw new IllegalArgumentException("Positions start at 1");
        }
        int lastTwo = position % 100;
        if (lastTwo >= 11 && lastTwo <= 13) {
            return position + "th";
        }
        switch (position % 10) {
            case 1:
                return position + "st";
            case 2:
                return position + "nd";
            case 3:
                return position + "rd";
            default:
                return position + "th";
        }
    }
}
