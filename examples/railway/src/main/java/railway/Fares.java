package railway;

/** Prices, in cents. */
public final class Fares {
    private static final int CENTS_PER_KM = 14;

    private Fares() {}

    /** Children pay half, and seniors get a third off outside peak hours. */
    public static int fare(int km, int age, boolean peak) {
        if (km <= 0) {
            throw new IllegalArgumentException("A journey has a length");
        }
        int full = km * CENTS_PER_KM;
        if (age < 18) {
            return full / 2;
        }
        if (age >= 65 && !peak) {
            return full - full / 3;
        }
        return full;
    }

    public static int supplement(TravelClass travelClass, int km) {
        return switch (travelClass) {
            case STANDARD -> 0;
            case FIRST -> km > 250 ? 2400 : 900;
            case SLEEPER -> 5500;
        };
    }

    /** What a passenger gets back when the train is late. */
    public static int compensation(int paid, int minutesLate) {
        if (minutesLate < 60) {
            return 0;
        }
        int refund = minutesLate >= 120 ? paid / 2 : paid / 4;
        // Small amounts are not paid out.
        return refund < 400 ? 0 : refund;
    }
}
