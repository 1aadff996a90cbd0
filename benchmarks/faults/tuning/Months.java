package faults;

public final class Months {
    private Months() {}

    /**
     * Gets the length of a month in days.
     * <p>
     * February has 28 days in a standard year and 29 days in a leap year.
     * April, June, September and November have 30 days.
     * All other months have 31 days.
     *
     * @param month  the month-of-year, from 1 to 12
     * @param leap  true if the length is required for a leap year
     * @return the length in days, from 28 to 31
     * @throws IllegalArgumentException if the month is invalid
     */
    public static int length(int month, boolean leap) {
        if (month < 1 || month > 12) {
            throw new IllegalArgumentException("Invalid month: " + month);
        }
        if (month == 2) {
            return leap ? 29 : 28;
        }
        return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
    }
}
