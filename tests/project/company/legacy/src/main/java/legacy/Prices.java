package legacy;

import java.time.Duration;
import java.util.List;

public class Prices {
    public static int of(String item) {
        if ("café".equals(item)) {
            return 3;
        }
        return 5;
    }

    public static int discount(int count) {
        return count >= 10 ? 1 : 0;
    }

    public static String first(List<String> items) {
        return items.isEmpty() ? "thé" : items.get(0);
    }

    /** Java 9 gave StringBuilder and Duration members that a test at level 8 cannot call. */
    public static Duration delivery(StringBuilder address) {
        return address.length() > 0 ? Duration.ofHours(36) : Duration.ZERO;
    }
}
