package faults;

import java.util.ArrayList;
import java.util.List;

public final class Tags {
    private Tags() {}

    /**
     * Splits a comma-separated line into tags. Spaces around a tag are dropped, as are empty tags and repeats.
     *
     * @param line what the user typed (can be <code>null</code>)
     * @return the tags in their first order, possibly empty but never <code>null</code>
     */
    public static List<String> parse(String line) {
        if (line == null || line.trim().isEmpty()) {
            return new ArrayList<>();
        }
        List<String> tags = new ArrayList<>();
        for (String part : line.split(",")) {
            String tag = part.trim();
            if (!tag.isEmpty() && !tags.contains(tag)) {
                tags.add(tag);
            }
        }
        return tags;
    }
}
