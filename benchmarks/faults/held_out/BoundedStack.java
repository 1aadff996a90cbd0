package faults;

import java.util.ArrayList;
import java.util.List;

public class BoundedStack {
    private final List<String> items = new ArrayList<>();
    private final int capacity;

    public BoundedStack(int capacity) {
        this.capacity = Math.max(0, capacity);
    }

    /**
     * Puts an item on top, unless the stack already holds as many as its capacity.
     *
     * @param item the item
     * @return {@code true} if it was added, {@code false} if the stack is full
     * @throws NullPointerException if the specified item is null
     */
    public boolean push(String item) {
        if (item == null) {
            throw new NullPointerException("item");
        }
        if (items.size() >= capacity) {
            return false;
        }
        return items.add(item);
    }

    public int size() {
        return items.size();
    }
}
