package faults;

public final class Shipping {
    private Shipping() {}

    /**
     * What delivery costs, in cents.
     *
     * <p>Members never pay for delivery, and nor does anyone whose order comes to $50 or more. Everybody else
     * pays $4.99, plus $2 for a parcel heavier than two kilograms.
     *
     * @param orderCents the value of the goods
     * @param grams the parcel's weight
     * @param member whether the customer has joined the club
     * @return the charge, or 0 if {@code member} is true
     */
    public static int cost(int orderCents, int grams, boolean member) {
        if (member || orderCents >= 5000) {
            return 0;
        }
        return grams > 2000 ? 699 : 499;
    }
}
