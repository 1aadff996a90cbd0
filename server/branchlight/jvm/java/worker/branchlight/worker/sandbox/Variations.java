package branchlight.worker.sandbox;

import branchlight.worker.guard.Variation;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The other worlds that a test is tried in. */
final class Variations {
    private static final String OS = System.getProperty("os.name");
    private static final String JAVA = System.getProperty("java.version");
    private static final long SECOND_AND_A_BIT = 1111;

    private Variations() {}

    /** Between them: every month and day of the week, all parts of the day, and years to come. */
    static List<Variation> clocks() {
        ZonedDateTime now = ZonedDateTime.now();
        ZonedDateTime newYear = now.plusYears(2).withDayOfYear(1).truncatedTo(ChronoUnit.DAYS);
        List<ZonedDateTime> moments = new ArrayList<>(List.of(newYear, newYear.minusMinutes(1)));
        for (int i = 1; i <= 12; i++) {
            moments.add(now.plusMonths(i)
                    .plusYears(i % 4 == 0 ? i * i / 6 : 0)
                    .withDayOfMonth(1 + i * 5 % 22)
                    .with(TemporalAdjusters.nextOrSame(DayOfWeek.MONDAY.plus(i)))
                    .with(LocalTime.of(i * 5 % 12 * 2, i * 17 % 60, i * 23 % 60)));
        }
        List<Variation> clocks = new ArrayList<>();
        for (ZonedDateTime moment : moments) {
            Variation clock = new Variation();
            clock.clockShiftMillis = Duration.between(now, moment).toMillis();
            clock.clockStepMillis = clocks.isEmpty() ? SECOND_AND_A_BIT : clocks.size() % 2;
            clocks.add(clock);
        }
        return clocks;
    }

    static Variation luck(int round) {
        Variation variation = new Variation();
        variation.luck =
                round == 0 ? Variation.Luck.LOWEST : round == 1 ? Variation.Luck.HIGHEST : Variation.Luck.ANY;
        return variation;
    }

    static Variation reversed() {
        Variation variation = new Variation();
        variation.reversed = true;
        return variation;
    }

    static Variation memberOrder(int seed) {
        Variation variation = new Variation();
        variation.memberOrder = seed;
        return variation;
    }

    static Variation all() {
        Variation variation = reversed();
        variation.clockShiftMillis = Duration.ofDays(409).plusMinutes(817).plusMillis(23_456).toMillis();
        variation.luck = Variation.Luck.ANY;
        return variation;
    }

    /** Moves this JVM to another machine, far to the east. Its default charset is set when it starts. */
    static Variation east() {
        Variation.moveTo(Locale.GERMANY, "Pacific/Chatham", Map.of(
                "os.name", OS.startsWith("Windows") ? "Linux" : "Windows 11",
                "os.arch", "ppc64le",
                "os.version", "1.0",
                "java.version", JAVA + ".1",
                "java.vendor", "Elsewhere",
                "user.name", "elsewhere"));
        Variation variation = all();
        variation.elsewhere = true;
        return variation;
    }

    /** And far to the west, in case the user's own machine is like the one in the east. */
    static Variation west() {
        Variation.moveTo(Locale.US, "Pacific/Pago_Pago", Map.of());
        Variation variation = new Variation();
        variation.charset = StandardCharsets.UTF_8;
        return variation;
    }
}
