package branchlight.worker.sandbox;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A few of the candidates that leave static state behind: the first and the latest to change each set of
 * fields.
 */
final class Polluters {
    private static final int MOST_KINDS = 4;

    private final Map<Set<String>, List<List<?>>> byFields = new LinkedHashMap<>();
    final Set<List<?>> seen = new HashSet<>();

    void consider(List<?> candidate, Set<String> changed) {
        if (changed.isEmpty()) {
            return;
        }
        seen.add(candidate);
        List<List<?>> kept = byFields.computeIfAbsent(changed, fields -> new ArrayList<>());
        if (!kept.contains(candidate)) {
            kept.subList(Math.min(1, kept.size()), kept.size()).clear();
            kept.add(candidate);
        }
        if (byFields.size() > MOST_KINDS) {
            // A cache touches many of a collection's fields. A setting is one field, and matters more.
            byFields.keySet().stream().max((a, b) -> a.size() - b.size()).ifPresent(byFields::remove);
        }
    }

    List<List<?>> all() {
        return byFields.values().stream().flatMap(List::stream).toList();
    }
}
