package faults;

public final class LeapYears {
    private LeapYears() {}

    /**
     * Whether the year has a 29th of February in the Gregorian calendar. Every fourth year does, except for
     * the turn of a century, which has one only every four hundred years. So 1996 and 2000 were leap years,
     * and 1900 was not.
     *
     * @throws IllegalArgumentException for years before 1583
     */
    public static boolean isLeap(int year) {
        if (year < 1583) {
            throw new IllegalArgumentException("Not a Gregorian year: " + year);
        }
        if (year % 4 != 0) {
            return false;
        }
        return year % 100 != 0 || year % 400 == 0;
    }
}
