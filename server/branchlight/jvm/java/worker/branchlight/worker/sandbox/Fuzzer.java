package branchlight.worker.sandbox;

import branchlight.runtime.P;
import branchlight.worker.Arguments;
import branchlight.worker.guard.Pace;
import branchlight.worker.guard.Supervisor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * Varies the constants of one candidate in a tight loop, and answers with only those that take a wanted probe
 * or come nearer to a watched one. The request is as fuzzing.py makes it.
 */
final class Fuzzer {
    /** Where a constant stands in the candidate. */
    private record Slot(List<Object> parent, int position, int hole) {}

    private record Input(Object[] values, List<P.Miss> misses) {}

    private static final int MOST_KEPT = 200;
    private static final int MOST_FOUND = 24;

    private final Arguments request;
    private final List<?> candidate;
    private final List<String> kinds;
    private final List<Slot> slots = new ArrayList<>();
    private final SplittableRandom random;
    private final Constants constants;
    private final BitSet wanted;
    private final BitSet untaken;
    private final Map<Integer, Double> leastAnywhere = new HashMap<>();
    private final Map<Integer, Double> leastHere = new HashMap<>();
    private final Map<Integer, Input> nearest = new TreeMap<>();
    private final Set<BitSet> paths = new HashSet<>();
    private final List<Input> kept = new ArrayList<>();
    private final Set<Input> found = new LinkedHashSet<>();

    Fuzzer(Arguments request) {
        this.request = request;
        candidate = request.list("candidate");
        kinds = request.strings("kinds");
        random = new SplittableRandom(request.number("seed"));
        constants = new Constants(random, request.strings("strings"), request.list("numbers"));
        wanted = Run.bits(request.string("wanted"));
        untaken = Run.bits(request.string("untaken"));
        for (Object each : request.list("least")) {
            List<?> pair = (List<?>) each;
            leastAnywhere.put(((Long) pair.get(0)).intValue(), ((Number) pair.get(1)).doubleValue());
        }
        findSlots(candidate);
    }

    Map<String, Object> run(Session session, Pace pace) throws ReflectiveOperationException {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(request.number("millis"));
        long most = request.number("runs");
        Input first = new Input(request.list("values").toArray(), List.of());
        int runs = 0;
        for (; runs < most && found.size() < MOST_FOUND && System.nanoTime() < end; runs++) {
            Object[] values = runs == 0 ? first.values() : varied(kept.isEmpty() ? first : chosen());
            for (Slot slot : slots) {
                slot.parent().set(slot.position(), Constants.node(kinds.get(slot.hole()), values[slot.hole()]));
            }
            Trial trial = session.resetter.run(pace, candidate);
            if (Supervisor.wornOut()) {
                break;
            }
            if (trial.completed()) {
                learn(new Input(values, trial.misses), trial);
            }
        }
        found.addAll(nearest.values());
        return Map.of("runs", runs, "found", found.stream().map(each -> List.of(each.values())).toList());
    }

    private void learn(Input input, Trial trial) {
        boolean worthKeeping = paths.add(trial.hits);
        if (trial.hits.intersects(trial.isClean() ? wanted : untaken)) {
            found.add(input);
            untaken.andNot(trial.hits);
            if (trial.isClean()) {
                wanted.andNot(trial.hits);
            }
        }
        for (P.Miss miss : input.misses()) {
            if (miss.distance() < leastHere.getOrDefault(miss.id(), Double.POSITIVE_INFINITY)) {
                leastHere.put(miss.id(), miss.distance());
                worthKeeping = true;
                if (miss.distance() < leastAnywhere.getOrDefault(miss.id(), Double.POSITIVE_INFINITY)) {
                    nearest.put(miss.id(), input);
                }
            }
        }
        if (worthKeeping) {
            if (kept.size() == MOST_KEPT) {
                kept.remove(random.nextInt(MOST_KEPT / 2));
            }
            kept.add(input);
        }
    }

    /** The later ones have come further. */
    private Input chosen() {
        return kept.get(Math.max(random.nextInt(kept.size()), random.nextInt(kept.size())));
    }

    private Object[] varied(Input input) {
        Object[] values = input.values().clone();
        do {
            int hole = random.nextInt(values.length);
            if (!(values[hole] instanceof String)) { // a string has the most to vary
                hole = random.nextInt(values.length);
            }
            List<P.Miss> misses = input.misses();
            values[hole] = misses.isEmpty() || random.nextInt(5) < 3
                    ? constants.varied(kinds.get(hole), values[hole])
                    : constants.towards(kinds.get(hole), values[hole], misses.get(random.nextInt(misses.size())));
        } while (random.nextInt(3) == 0);
        return values;
    }

    @SuppressWarnings("unchecked")
    private void findSlots(List<?> node) {
        for (int at = 0; at < node.size(); at++) {
            if (node.get(at) instanceof Map<?, ?> hole) {
                slots.add(new Slot((List<Object>) node, at, ((Long) hole.get("hole")).intValue()));
            } else if (node.get(at) instanceof List<?> child) {
                findSlots(child);
            }
        }
    }
}
