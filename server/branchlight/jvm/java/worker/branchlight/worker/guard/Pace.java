package branchlight.worker.guard;

/**
 * How long an attempt may take.
 *
 * @param steps the loop iterations and calls outside the JDK, which the limits on work inside it follow
 * @param patience multiplies the limits that go by the clock. At 1, short sleeps are skipped as well.
 */
public record Pace(int steps, int patience) {
    public static final Pace SEARCH = new Pace(Limits.STEPS, 1);
    /** For a run that decides whether there is a test: a slow machine must not make it fail. */
    public static final Pace CAREFUL = new Pace(Limits.STEPS, 5);
    /** For a run that may fill a table on first use, as an initialiser would. */
    public static final Pace WARMING = new Pace(Limits.INITIALISER_STEPS, 5);

    private static final int JDK_STEPS_A_STEP = 20;
    private static final int SLOWER = 30;
    private static final int SPARE_STEPS = 30_000;
    private static final long BUSY_MILLIS = 600;
    private static final long LEAST_BUSY_MILLIS = 100;

    public static Pace searching(long mostSteps) {
        return new Pace((int) Math.min(mostSteps, Limits.STEPS), 1);
    }

    /** For changed code, which is taken never to end if it needs far more than the original's steps. */
    public static Pace after(int originalSteps) {
        return searching((long) SLOWER * originalSteps + SPARE_STEPS);
    }

    int jdkSteps() {
        return steps * JDK_STEPS_A_STEP;
    }

    long busyMillis() {
        long share = BUSY_MILLIS * Math.min(steps, Limits.STEPS) / Limits.STEPS;
        return patience * Math.max(LEAST_BUSY_MILLIS, share);
    }
}
