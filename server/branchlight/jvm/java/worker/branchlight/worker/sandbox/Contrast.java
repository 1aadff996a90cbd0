package branchlight.worker.sandbox;

import branchlight.runtime.P;
import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import branchlight.worker.guard.Pace;
import branchlight.worker.guard.Variation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Says which of a candidate's variants a test could tell from it. A variant is another candidate, or a probe
 * whose condition is made to go the other way. contrast.py reads the answer.
 */
public final class Contrast implements Operation {
    @Override
    public Map<String, Object> run(Arguments request, Consumer<Map<String, Object>> events) throws Exception {
        Session session = Session.of(request);
        List<?> trials = request.list("candidates");
        boolean detailed = request.flag("detailed");
        P.reset(session.probes);
        Batch batch = new Batch(trials.size());
        return batch.run(() -> {
            try {
                Variation.use(new Variation());
                FreshCopy.initialised(session.used())
                        .forEach(type -> session.observer.known.add(type.getName()));
                batch.answerEach(trials, trial ->
                        contrast(session.observer, (List<?>) trial.get(0), (List<?>) trial.get(1), detailed));
            } finally {
                Variation.use(null);
            }
        });
    }

    private static Object contrast(Observer observer, List<?> candidate, List<?> variants, boolean detailed)
            throws Exception {
        Map<String, Object> control = observer.sampleChanges(Pace.SEARCH, candidate, P.NO_PROBE);
        Map<String, Object> answer = new HashMap<>(Map.of("ending", control.get("ending"), "hits", "0"));
        if (!control.containsKey("calls")) {
            return answer;
        }
        Pace leash = Pace.after(observer.steps);
        List<Map<String, Object>> rivals = new ArrayList<>();
        for (Object variant : variants) {
            rivals.add(variant instanceof Long probe
                    ? observer.sampleChanges(leash, candidate, probe.intValue())
                    : observer.sampleChanges(leash, (List<?>) variant, P.NO_PROBE));
        }
        Object first = Samples.visible(control);
        boolean alike = rivals.stream().map(Samples::visible).allMatch(first::equals);
        Object again = alike ? first : Samples.visible(observer.sampleChanges(leash, candidate, P.NO_PROBE));
        rivals.replaceAll(rival -> Samples.differs(first, again, Samples.visible(rival)) ? rival : null);
        answer.put("emptier", rivals.stream()
                .map(rival -> rival != null && Samples.nulls(Samples.visible(rival)) > Samples.nulls(first))
                .toList());
        if (detailed) {
            answer.put("control", control);
        } else {
            rivals.forEach(Contrast::abridge);
        }
        answer.put("rivals", rivals);
        return answer;
    }

    private static void abridge(Map<String, Object> sample) {
        if (sample != null) {
            sample.keySet().retainAll(List.of("ending", "hits", "thrown"));
        }
    }
}
