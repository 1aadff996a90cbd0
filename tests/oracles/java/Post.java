package post;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Each method whose name starts with "bad" contradicts one sentence of its documentation. */
public final class Post implements Counter {
    public enum Size { SMALL, LARGE }

    public static final int HEAVIEST = 30;

    private int parcels;

    /**
     * @param kilos the weight
     * @return 5 if {@code kilos} is under 10, 9 otherwise
     * @throws IllegalArgumentException if the weight is not between 1 and {@link #HEAVIEST}, inclusive
     */
    public static int price(int kilos) {
        if (kilos < 1 || kilos > HEAVIEST) {
            throw new IllegalArgumentException("No such parcel");
        }
        return kilos < 10 ? 5 : 9;
    }

    /**
     * <pre>
     * Post.label(null)   = null
     * Post.label(" ab ") = "AB"
     * </pre>
     */
    public static String label(String town) {
        return town == null ? null : town.trim().toUpperCase(java.util.Locale.ROOT);
    }

    /** @throws NullPointerException if {@code town} is null */
    public static int width(String town) {
        return Objects.requireNonNull(town).length();
    }

    /** @param days must be positive, though nothing checks that */
    public static int storage(int days) {
        return days * 2;
    }

    /** @throws IllegalArgumentException if {@code stamps} is negative */
    public static int badEdge(int stamps) {
        if (stamps <= 0) {
            throw new IllegalArgumentException("Too few");
        }
        return stamps;
    }

    /** @param floor the floor, from 0 to 9 */
    public static int badLimit(int floor) {
        if (floor < 0 || floor > 10) {
            throw new IllegalArgumentException("No such floor");
        }
        return floor;
    }

    /** For example, {@code badInitials("Ann Lee")} returns {@code "AL"}. */
    public static String badInitials(String name) {
        return name.substring(0, 1);
    }

    /** @return the change, never negative */
    public static int badChange(int paid) {
        return paid - 5;
    }

    /** @return the towns, never null */
    public static List<String> badTowns(String line) {
        return line.isEmpty() ? null : new ArrayList<>(List.of(line));
    }

    @Override
    public int badShelf(int number) {
        return number > 4 ? -1 : number;
    }

    /** @return the pages that are left, never negative */
    public static int badPages(int sheets) {
        return Math.abs(sheets % 10007 * 3 - 17001) - 1;
    }

    public static int zone(int distance, boolean air) {
        if (air) {
            return 70;
        }
        return distance > 100 ? 20 : 10;
    }

    public static boolean fits(int width) {
        if (width < 0) {
            throw new IllegalArgumentException("Negative width");
        }
        return width <= 40;
    }

    public static String greeting(String name) {
        return name == null ? null : "Dear " + name + ", your parcel is on its way, and should be with you by the end of this week.";
    }

    public static Size size(int height) {
        return height > 20 ? Size.LARGE : Size.SMALL;
    }

    public static BigDecimal fee() {
        return new BigDecimal("1.50");
    }

    public static int[] route() {
        return new int[] {1, 2};
    }

    public void accept() {
        parcels += 1;
    }

    public int getParcels() {
        return parcels;
    }
}
