package branchlight.worker.sandbox;

import branchlight.runtime.P;
import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import branchlight.worker.guard.Pace;
import branchlight.worker.guard.Supervisor;
import branchlight.worker.guard.Surroundings;
import branchlight.worker.guard.Variation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Sights each candidate with fresh static state, and then in every other way that a test could meet it on
 * this machine. The answer is the first sighting, with those that differ from it and the likely causes.
 */
public final class Observe implements Operation {
    private static final int RANDOM_RERUNS = 12;
    private static final int MEMBER_ORDERS = 48;

    @Override
    public Map<String, Object> run(Arguments request, Consumer<Map<String, Object>> events) throws Exception {
        Session session = Session.of(request);
        Observer observer = session.observer;
        List<?> candidates = request.list("candidates");
        P.reset(session.probes);
        Batch batch = new Batch(candidates.size());
        Map<String, Object> answer = new HashMap<>(batch.run(() -> {
            try {
                Variation.use(new Variation());
                survey(session, candidates, batch);
                for (int i = 0; i < candidates.size(); i++) {
                    batch.turnTo(i);
                    if (!batch.isAnswered(i)) {
                        batch.answer(observe(session, (List<?>) candidates.get(i)));
                    }
                }
            } finally {
                Variation.use(null);
            }
        }));
        answer.put("known", List.copyOf(observer.known));
        return answer;
    }

    /** Finds the classes that the candidates use, and the candidates that could disturb the others. */
    private static void survey(Session session, List<?> candidates, Batch batch) {
        Observer observer = session.observer;
        for (int i = 0; i < candidates.size(); i++) {
            batch.turnTo(i);
            answerIfWorn(batch, Trial.run(session.used(), Pace.SEARCH, (List<?>) candidates.get(i)));
        }
        FreshRealm.initialised(session.used()).forEach(type -> observer.known.add(type.getName()));
        for (int i = 0; i < candidates.size(); i++) {
            batch.turnTo(i);
            List<?> candidate = (List<?>) candidates.get(i);
            Trial trial = Trial.run(observer.plain.take(), Pace.SEARCH, candidate);
            answerIfWorn(batch, trial);
            Set<String> changed = observer.plain.giveBack();
            if (trial.completed()) {
                observer.polluters.consider(candidate, changed);
            }
        }
    }

    /** Otherwise the next JVM would be asked the same, and be worn out by it too. */
    private static void answerIfWorn(Batch batch, Trial trial) {
        if (Supervisor.wornOut()) {
            batch.answer(trial.report(true));
        }
    }

    private static Map<String, Object> observe(Session session, List<?> candidate) throws Exception {
        Observer observer = session.observer;
        Variation watched = new Variation();
        Variation.use(watched);
        Map<String, Object> first = observer.sightFresh(observer.plain, candidate);
        Map<String, Object> answer = new HashMap<>(first);
        answer.put("trace", observer.trace);
        answer.put("steps", observer.steps);
        if (!first.containsKey("calls")) {
            return answer;
        }
        answer.put("initialiser", Trial.hex(observer.initialiserHits));
        if (first.containsKey("after")) {
            answer.put("before", observer.stateBefore(candidate));
        }

        answer.put("lookedAt", Surroundings.describe(watched.lookedAt));
        Map<String, Object> harmful = effectWithFiles(observer, candidate, watched.lookedAt);
        if (harmful != null) {
            harmful.put("hits", first.get("hits"));
            return harmful;
        }
        answer.put("others", reruns(observer, candidate, first, watched));
        answer.put("later", afterOthers(session, candidate, first));
        return answer;
    }

    /** The report of a run that has an effect once the files that it looks for are there, or null. */
    private static Map<String, Object> effectWithFiles(
            Observer observer, List<?> candidate, Set<Path> paths) {
        for (int round = 0; round < 2 && !paths.isEmpty(); round++) {
            Variation.use(new Variation());
            Surroundings.plant(paths, round == 1);
            Trial trial = Trial.run(observer.plain.take(), Pace.CAREFUL, candidate);
            observer.plain.giveBack();
            Surroundings.clear();
            if (trial.attempt.effect() != null) {
                return trial.report(true);
            }
        }
        return null;
    }

    private static List<Object> reruns(
            Observer observer, List<?> candidate, Map<String, Object> first, Variation watched)
            throws Exception {
        Differences others = new Differences(first);
        // Of many methods that would each fail, the first decides how. One reversal tries only the last.
        int orders = observer.threwAfterListing ? MEMBER_ORDERS : 0;
        for (int seed = 1; seed <= orders; seed++) {
            Variation.use(Variations.memberOrder(seed));
            others.add("the order of a class's methods", observer.sightFresh(observer.plain, candidate));
        }
        if (watched.readClock) {
            for (Variation clock : Variations.clocks()) {
                Variation.use(clock);
                others.add(watched.drew ? "the clock or random numbers" : "the clock",
                        observer.sightFresh(observer.plain, candidate));
            }
        }
        for (int i = 0; watched.drew && i < RANDOM_RERUNS; i++) {
            Variation.use(Variations.luck(i));
            others.add("random numbers", observer.sightFresh(observer.plain, candidate));
        }
        if (watched.readOrder) {
            Variation.use(Variations.reversed());
            others.add(
                    "the order of an unordered collection", observer.sightFresh(observer.plain, candidate));
        }
        Variation.use(Variations.all());
        others.add("an identity hash or another value that is new in each run",
                observer.sightFresh(observer.varied, candidate));
        Variation.use(new Variation());
        return others.found;
    }

    /** Sightings in which static state is as other runs left it. */
    private static List<Object> afterOthers(Session session, List<?> candidate, Map<String, Object> first)
            throws Exception {
        Observer observer = session.observer;
        Differences later = new Differences(first);
        String cause = "static state";
        List<List<?>> earlier = new ArrayList<>(observer.polluters.all());
        if (!earlier.contains(candidate)) {
            earlier.add(candidate);
        }
        for (List<?> polluter : earlier) {
            Realm realm = observer.plain.take();
            Trial.run(realm, Pace.SEARCH, polluter);
            later.add(cause, observer.sight(realm, candidate));
            observer.plain.giveBack();
        }
        later.add(cause, observer.sight(session.used(), candidate));
        return later.found;
    }
}
