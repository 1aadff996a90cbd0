package branchlight.worker.sandbox;

import branchlight.runtime.P;
import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import branchlight.worker.guard.Pace;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Runs candidates for the search: once each, measuring distances. None starts after {@code millis}. In place of
 * the last may stand a request for the {@link Fuzzer}.
 */
public final class Run implements Operation {
    private static final Map<String, Object> SKIPPED = Map.of("ending", "unbuilt", "hits", "0");

    @Override
    public Map<String, Object> run(Arguments request, Consumer<Map<String, Object>> events) throws Exception {
        Session session = Session.of(request);
        List<?> candidates = request.list("candidates");
        P.reset(session.probes);
        P.measure(bits(request.string("watched")));
        Pace pace = Pace.searching(request.number("steps"));
        long started = System.nanoTime();
        long allowed = TimeUnit.MILLISECONDS.toNanos(request.number("millis"));
        Batch batch = new Batch(candidates.size());
        return batch.run(() -> {
            session.resetter.reset(); // observing uses these classes too
            for (int i = 0; i < candidates.size(); i++) {
                batch.turnTo(i);
                if (System.nanoTime() - started > allowed) {
                    batch.answer(SKIPPED);
                } else if (candidates.get(i) instanceof Map<?, ?> fuzzing) {
                    batch.answer(SKIPPED); // or it would be asked again, should it end this JVM
                    batch.answer(new Fuzzer(new Arguments(fuzzing)).run(session, pace));
                } else {
                    batch.answer(report(session.resetter.run(pace, (List<?>) candidates.get(i))));
                }
            }
        });
    }

    private static Map<String, Object> report(Trial trial) {
        Map<String, Object> report = trial.report(false);
        report.put("arranged", Trial.hex(trial.arranged));
        report.put("misses", rows(trial.misses));
        report.put("steps", trial.attempt.steps());
        if (!trial.builder.asked.isEmpty()) {
            List<Object> asked = new ArrayList<>();
            trial.builder.asked.forEach(
                    (call, times) -> asked.add(List.of(call.stub(), call.signature(), times)));
            report.put("asked", asked);
        }
        return report;
    }

    static List<Object> rows(List<P.Miss> misses) {
        List<Object> rows = new ArrayList<>();
        for (P.Miss miss : misses) {
            rows.add(Arrays.asList(miss.id(), miss.distance(), miss.left(), miss.right()));
        }
        return rows;
    }

    static BitSet bits(String hex) {
        BigInteger mask = new BigInteger(hex, 16);
        BitSet bits = new BitSet();
        for (int i = 0; i < mask.bitLength(); i++) {
            bits.set(i, mask.testBit(i));
        }
        return bits;
    }
}
