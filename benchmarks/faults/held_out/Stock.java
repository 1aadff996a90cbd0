package faults;

import java.util.HashMap;
import java.util.Map;

public class Stock {
    private final Map<String, Integer> counts = new HashMap<>();

    public Stock put(String sku, int quantity) {
        if (quantity > 0) {
            counts.put(sku, quantity);
        }
        return this;
    }

    /**
     * Takes goods off the shelf. Once the last unit has gone, the article is forgotten, and no longer counts
     * towards {@link #kinds()}.
     *
     * @return this stock
     * @throws IllegalArgumentException if quantity is less than one
     * @throws IllegalStateException if there are not that many on the shelf
     */
    public Stock take(String sku, int quantity) {
        if (quantity < 1) {
            throw new IllegalArgumentException("quantity");
        }
        int left = counts.getOrDefault(sku, 0) - quantity;
        if (left < 0) {
            throw new IllegalStateException("Out of stock: " + sku);
        }
        if (left == 0) {
            counts.remove(sku);
        } else {
            counts.put(sku, left);
        }
        return this;
    }

    public int kinds() {
        return counts.size();
    }
}
