package branchlight.worker.sandbox;

import branchlight.runtime.P;
import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs candidates for the search: once each, measuring distances, with static state kept. */
public final class Run implements Operation {
    @Override
    public Map<String, Object> run(Arguments request, Consumer<Map<String, Object>> events) throws Exception {
        Session session = Session.of(request);
        List<?> candidates = request.list("candidates");
        P.reset(session.probes);
        P.measure(bits(new BigInteger(request.string("watched"), 16)));
        Batch batch = new Batch(candidates.size());
        return batch.run(() -> {
            for (int i = 0; i < candidates.size(); i++) {
                batch.turnTo(i);
                batch.answer(run(session.used(), (List<?>) candidates.get(i), (int) request.number("steps")));
            }
        });
    }

    private static Map<String, Object> run(Realm realm, List<?> candidate, int steps) {
        Trial trial = new Trial(realm, 1);
        trial.attempt.allow(steps);
        List<Object> misses = new ArrayList<>();
        if (trial.arrange(candidate)) {
            trial.act();
            for (P.Miss miss : trial.misses) {
                misses.add(Arrays.asList(miss.id(), miss.distance(), miss.left(), miss.right()));
            }
        }
        trial.end();
        Map<String, Object> report = trial.report(false);
        report.put("arranged", Trial.hex(trial.arranged));
        report.put("misses", misses);
        report.put("steps", trial.attempt.steps());
        return report;
    }

    private static BitSet bits(BigInteger mask) {
        BitSet bits = new BitSet();
        for (int i = 0; i < mask.bitLength(); i++) {
            bits.set(i, mask.testBit(i));
        }
        return bits;
    }
}
