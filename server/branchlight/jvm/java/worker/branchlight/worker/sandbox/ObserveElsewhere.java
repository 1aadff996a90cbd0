package branchlight.worker.sandbox;

import branchlight.runtime.P;
import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import branchlight.worker.guard.Variation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Sights candidates as on other machines. Only for the perturbed JVM, whose defaults it changes. */
public final class ObserveElsewhere implements Operation {
    @Override
    public Map<String, Object> run(Arguments request, Consumer<Map<String, Object>> events) throws Exception {
        Session session = Session.of(request);
        Observer observer = session.observer;
        observer.known.addAll(request.strings("known"));
        List<?> candidates = request.list("candidates");
        P.reset(session.probes);
        Batch batch = new Batch(candidates.size());
        return batch.run(() -> {
            try {
                batch.answerEach(candidates, candidate -> {
                    Variation.use(Variations.east());
                    Map<String, Object> east = observer.sightFresh(observer.plain, candidate);
                    Variation.use(Variations.west());
                    Differences others = new Differences(east);
                    others.add("", observer.sightFresh(observer.plain, candidate));
                    Map<String, Object> answer = new HashMap<>(east);
                    answer.put("others", others.found);
                    return answer;
                });
            } finally {
                Variation.use(null);
            }
        });
    }
}
