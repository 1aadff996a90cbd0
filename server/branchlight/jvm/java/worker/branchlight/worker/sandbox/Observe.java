package branchlight.worker.sandbox;

import branchlight.runtime.P;
import branchlight.worker.Arguments;
import branchlight.worker.Main;
import branchlight.worker.Operation;
import branchlight.worker.guard.Interleaving;
import branchlight.worker.guard.Pace;
import branchlight.worker.guard.Source;
import branchlight.worker.guard.Supervisor;
import branchlight.worker.guard.Surroundings;
import branchlight.worker.guard.Variation;
import java.lang.constant.Constable;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Samples each candidate with fresh static state, and then in every other way that a test could meet it on
 * this machine. The answer is the first sample, with those that differ from it and the likely causes. One
 * that is marked as {@code later} is only looked at for how it could disturb the others.
 */
public final class Observe implements Operation {
    private static final Map<String, Object> SURVEYED = Map.of("ending", "unbuilt", "hits", "0");
    private static final int RANDOM_RERUNS = 12;
    private static final int MEMBER_ORDERS = 48;
    private static final int MOST_SPECIAL_DAYS = 12;
    private static final int MOST_GIVEN_OBJECTS = 2000;

    @Override
    public Map<String, Object> run(Arguments request, Consumer<Map<String, Object>> events) throws Exception {
        Session session = Session.of(request);
        Observer observer = session.observer;
        List<?> given = request.list("candidates");
        List<?> candidates =
                given.stream().map(each -> each instanceof Map<?, ?> later ? later.get("later") : each).toList();
        P.reset(session.probes);
        int polluters = observer.polluters.seen.size();
        Batch batch = new Batch(candidates.size());
        Map<String, Object> answer = new HashMap<>(batch.run(() -> {
            try {
                Variation.use(new Variation());
                List<Boolean> completed = survey(session, candidates, batch);
                Thread.interrupted(); // a candidate may have left the flag set
                // The perturbed JVM can now begin its part.
                Main.ask(Map.of("completed", completed, "known", List.copyOf(observer.known)));
                for (int i = 0; i < candidates.size(); i++) {
                    batch.turnTo(i);
                    if (!batch.isAnswered(i)) {
                        boolean later = given.get(i) instanceof Map;
                        batch.answer(later ? SURVEYED : observe(session, (List<?>) candidates.get(i)));
                    }
                }
            } finally {
                Variation.use(null);
            }
        }));
        answer.put("known", List.copyOf(observer.known));
        answer.put("polluters", observer.polluters.seen.size() - polluters);
        return answer;
    }

    /**
     * Finds the classes that the candidates use, and the candidates that could disturb the others. Says of
     * each whether it ran to its end.
     */
    private static List<Boolean> survey(Session session, List<?> candidates, Batch batch) {
        Observer observer = session.observer;
        List<Boolean> completed = new ArrayList<>();
        for (int i = 0; i < candidates.size(); i++) {
            batch.turnTo(i);
            answerIfWorn(batch, Trial.run(session.used(), Pace.SEARCH, (List<?>) candidates.get(i)));
        }
        FreshCopy.initialised(session.used()).forEach(type -> observer.known.add(type.getName()));
        if (session.rehearsals.findHarm()) {
            session.discardCopies();
        }
        for (int i = 0; i < candidates.size(); i++) {
            batch.turnTo(i);
            List<?> candidate = (List<?>) candidates.get(i);
            Trial trial = Trial.run(observer.plain.take(), Pace.SEARCH, candidate);
            answerIfWorn(batch, trial);
            Set<String> changed = observer.plain.giveBack();
            if (trial.completed()) {
                observer.polluters.consider(candidate, changed);
            }
            completed.add(trial.completed());
        }
        return completed;
    }

    /** Otherwise the next JVM would be asked the same, and be worn out by it too. */
    private static void answerIfWorn(Batch batch, Trial trial) {
        if (Supervisor.wornOut()) {
            batch.answer(trial.report(true));
        }
    }

    private static Map<String, Object> observe(Session session, List<?> candidate) throws Exception {
        Observer observer = session.observer;
        Variation.use(new Variation());
        observer.plain.take(); // what initialisers read is not the candidate's doing
        Variation watched = new Variation();
        Variation.use(watched);
        Map<String, Object> first = observer.sampleFresh(observer.plain, candidate);
        Map<String, Object> answer = new HashMap<>(first);
        answer.put("trace", observer.trace);
        answer.put("steps", observer.steps);
        if (!first.containsKey("calls")) {
            return answer;
        }
        answer.put("initialiser", Trial.hex(observer.initialiserHits));
        boolean hasSetUp = candidate.stream().skip(1) // a call that puts static state back, and not a static mock
                .anyMatch(setting -> !(Boolean) ((List<?>) setting).get(2));
        answer.put("resetsStatics", hasSetUp && observer.changedStatics);
        answer.put("pollutes", ThreadLocals.holdProjectObject(session.store)
                || observer.changedStatics && !hasSetUp && onlyChangesStatics(observer.plain, candidate));
        if (first.containsKey("after")) {
            answer.put("before", observer.stateBefore(candidate));
        }

        Set<Path> lookedAt = new HashSet<>(watched.lookedAt);
        lookedAt.addAll(session.rehearsals.lookedAt);
        answer.put("lookedAt", Surroundings.describe(lookedAt));
        answer.put("readsVariable", watched.read.contains(Source.VARIABLE));
        Differences others = new Differences(first);
        rerun(observer, candidate, watched, others);
        for (int round = 0; round < 2 && !watched.lookedAt.isEmpty(); round++) {
            Surroundings.plant(watched.lookedAt, round == 1);
            Map<String, Object> withFiles = observer.sampleFresh(observer.plain, candidate);
            Surroundings.clear();
            if (withFiles.containsKey("effect")) {
                withFiles.put("hits", first.get("hits"));
                return withFiles;
            }
            // The module's own files are the same on every machine.
            if (!watched.lookedAt.stream().allMatch(Surroundings::isInModule)) {
                others.add("a file in the home folder or the temporary one", withFiles);
            }
        }
        answer.put("others", others.found);
        answer.put("later", afterOthers(session, candidate, first));
        return answer;
    }

    /**
     * Whether the call is made for that alone, as one that registers something is. A cache is filled in
     * passing.
     */
    private static boolean onlyChangesStatics(FreshCopy fresh, List<?> candidate) {
        ProjectCopy copy = fresh.take();
        Trial trial = new Trial(copy, Pace.CAREFUL);
        boolean only = false;
        if (trial.arrange(candidate) && trial.builder.act instanceof Method act
                && act.getReturnType() == void.class) {
            Image statics = Image.ofStatics(FreshCopy.initialised(copy), FreshCopy.MOST_OBJECTS);
            List<Image> given =
                    Stream.concat(Stream.of(trial.builder.receiver), Stream.of(trial.builder.arguments))
                    .filter(Objects::nonNull)
                    .map(each -> Image.ofContents(each, MOST_GIVEN_OBJECTS))
                    .toList();
            trial.act();
            only = trial.returned() && trial.builder.stubCalls.isEmpty() && statics.hasChanged()
                    && given.stream().noneMatch(Image::hasChanged);
        }
        trial.end();
        fresh.giveBack();
        return only;
    }

    private static void rerun(Observer observer, List<?> candidate, Variation watched, Differences others)
            throws Exception {
        boolean drew = watched.read.contains(Source.RANDOM);
        // Of many methods that would each fail, the first decides how. One reversal tries only the last.
        int orders = observer.threwAfterListing ? MEMBER_ORDERS : 0;
        for (int seed = 1; seed <= orders; seed++) {
            Variation.use(Variations.memberOrder(seed));
            others.add("the order of a class's methods", observer.sampleFresh(observer.plain, candidate));
        }
        if (watched.readClock()) {
            List<Variation> clocks = new ArrayList<>(Variations.clocks());
            if (watched.read.contains(Source.CLOCK)) {
                clocks.addAll(specialDays(observer, candidate));
            }
            for (Variation clock : clocks) {
                Variation.use(clock);
                others.add(drew ? "the clock or random numbers" : "the clock",
                        observer.sampleFresh(observer.plain, candidate));
            }
        }
        for (int i = 0; drew && i < RANDOM_RERUNS; i++) {
            Variation.use(Variations.luck(i));
            others.add("random numbers", observer.sampleFresh(observer.plain, candidate));
        }
        if (watched.read.contains(Source.ORDER)) {
            Variation.use(Variations.reversed());
            others.add(
                    "the order of an unordered collection", observer.sampleFresh(observer.plain, candidate));
        }
        if (watched.read.contains(Source.THREADS)) {
            for (Interleaving interleaving : List.of(Interleaving.LATE, Interleaving.EARLY)) {
                Variation.use(Variations.interleaved(interleaving));
                others.add("how far another thread has got", observer.sampleFresh(observer.plain, candidate));
            }
        }
        Variation.use(Variations.all());
        others.add("an identity hash or another value that is new in each run",
                observer.sampleFresh(observer.varied, candidate));
        Variation.use(new Variation());
    }

    /** A day of the year for each way that the call goes, or each of its first few plain results. */
    private static Collection<Variation> specialDays(Observer observer, List<?> candidate) {
        Map<Object, Variation> ways = new LinkedHashMap<>();
        ProjectCopy copy = observer.plain.take();
        for (Variation day : Variations.everyDay()) {
            day.read.add(Source.CLOCK); // known already, and noting it would walk the stack
            Variation.use(day);
            Trial trial = Trial.run(copy, Pace.SEARCH, candidate);
            boolean plain = trial.result instanceof Constable; // a box, a string or an enum constant
            ways.putIfAbsent(Arrays.asList(trial.returned(), trial.hits, plain ? trial.result : null), day);
            if (ways.size() == MOST_SPECIAL_DAYS || trial.stopped()) {
                break;
            }
        }
        observer.plain.giveBack();
        return ways.size() == 1 ? List.of() : ways.values();
    }

    /** Samples in which static state is as other runs left it. */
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
            ProjectCopy copy = observer.plain.take();
            Trial.run(copy, Pace.SEARCH, polluter);
            later.add(cause, observer.sample(copy, candidate));
            observer.plain.giveBack();
        }
        later.add(cause, observer.sample(session.used(), candidate));
        return later.found;
    }
}
