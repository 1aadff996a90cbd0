package faults;

public final class Durations {
    private Durations() {}

    /**
     * Formats a running time as a media player would. Examples:
     * <ul>
     *   <li>{@code clock(5)} &rarr; {@code "0:05"}</li>
     *   <li>{@code clock(754)} &rarr; {@code "12:34"}</li>
     *   <li>{@code clock(3661)} &rarr; {@code "1:01:01"}</li>
     * </ul>
     *
     * @param seconds the running time
     * @throws IllegalArgumentException on a negative time
     */
    public static String clock(int seconds) {
        if (seconds < 0) {
            throw new IllegalArgumentException("Negative time");
        }
        int hours = seconds / 3600;
        int minutes = seconds / 60 % 60;
        String tail = ":" + twoDigits(seconds % 60);
        return hours == 0 ? minutes + tail : hours + ":" + twoDigits(minutes) + tail;
    }

    private static String twoDigits(int number) {
        return number < 10 ? "0" + number : String.valueOf(number);
    }
}
