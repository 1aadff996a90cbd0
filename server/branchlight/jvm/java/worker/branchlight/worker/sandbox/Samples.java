package branchlight.worker.sandbox;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Compares the samples of an {@link Observer} as a test would. */
final class Samples {
    private Samples() {}

    /** Less what no test would assert: the probes, where it was thrown, and the JVM's own words. */
    static Map<String, Object> visible(Map<String, Object> sample) {
        Map<String, Object> seen = new HashMap<>(sample);
        if (seen.get("calls") instanceof List<?> calls) {
            seen.put("calls", calls.stream().filter(call -> !isPlainQuestion((List<?>) call)).toList());
        }
        if (seen.get("thrown") instanceof List<?> thrown) {
            boolean deliberate = Boolean.TRUE.equals(thrown.get(3));
            seen.put("thrown", Arrays.asList(thrown.get(0), deliberate ? thrown.get(1) : null));
            seen.keySet().retainAll(List.of("ending", "thrown", "exception", "calls"));
        }
        seen.keySet().removeAll(List.of("site", "hits"));
        if (seen.remove("before") instanceof List<?> before && seen.get("after") instanceof List<?> after) {
            seen.put("after", changes(before, after));
        }
        return seen;
    }

    /** Whether the rival departs from some part on which two samples of the same call agree. */
    static boolean differs(Object control, Object again, Object rival) {
        if (Objects.equals(control, again)) {
            return !Objects.equals(control, rival);
        }
        if (control instanceof Map<?, ?> one && again instanceof Map<?, ?> two
                && rival instanceof Map<?, ?> other) {
            return one.keySet().stream().anyMatch(key -> differs(one.get(key), two.get(key), other.get(key)));
        }
        if (!(control instanceof List<?> one && again instanceof List<?> two) || one.size() != two.size()) {
            return false;
        }
        return !(rival instanceof List<?> other) || one.size() != other.size()
                || IntStream.range(0, one.size()).anyMatch(i -> differs(one.get(i), two.get(i), other.get(i)));
    }

    /** How often null occurs in it, as a value or as a word. */
    static int nulls(Object tree) {
        if (tree instanceof Map<?, ?> map) {
            return nulls(new ArrayList<>(map.values()));
        }
        if (tree instanceof List<?> list) {
            return list.stream().mapToInt(Samples::nulls).sum();
        }
        return tree == null ? 1 : tree instanceof String text ? text.split("null", -1).length - 1 : 0;
    }

    /** A getter of a stub. Whether it was called is nobody's concern. */
    private static boolean isPlainQuestion(List<?> call) {
        String name = (String) ((List<?>) call.get(1)).get(1);
        return ((List<?>) call.get(2)).isEmpty() && (name.startsWith("get") || name.startsWith("is"));
    }

    /** Of each object, the readings that the call changed. Both lists hold pairs of an index and a tree. */
    private static List<Object> changes(List<?> before, List<?> after) {
        Map<Object, List<?>> earlier = new HashMap<>();
        before.forEach(pair -> earlier.put(((List<?>) pair).get(0), readings(pair)));
        List<Object> changes = new ArrayList<>();
        for (Object pair : after) {
            Object index = ((List<?>) pair).get(0);
            List<Object> changed = new ArrayList<>(readings(pair));
            changed.removeAll(earlier.getOrDefault(index, List.of()));
            if (!changed.isEmpty()) {
                changes.add(List.of(index, changed));
            }
        }
        return changes;
    }

    private static List<?> readings(Object pair) {
        List<?> tree = (List<?>) ((List<?>) pair).get(1);
        return tree.get(0).equals("object") ? (List<?>) tree.get(2) : List.of(tree);
    }
}
