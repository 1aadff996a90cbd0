package faults;

public final class Overtime {
    private Overtime() {}

    /**
     * A week's gross pay. Hours beyond the fortieth earn time and a half; an odd half cent in the total is
     * dropped.
     *
     * @param hours hours worked, 0-168
     * @param rateCents the hourly rate, 0-100000
     * @return pay in cents
     * @throws IllegalArgumentException if an argument is outside its range
     */
    public static long pay(int hours, int rateCents) {
        if (hours < 0 || hours > 168 || rateCents < 0 || rateCents > 100000) {
            throw new IllegalArgumentException("Implausible time sheet");
        }
        if (hours <= 40) {
            return (long) hours * rateCents;
        }
        return 40L * rateCents + (hours - 40) * rateCents * 3L / 2;
    }
}
