package branchlight.worker.sandbox;

import branchlight.runtime.Hooks;
import branchlight.runtime.P;
import branchlight.worker.Arguments;
import branchlight.worker.Main;
import branchlight.worker.guard.Attempt;
import branchlight.worker.guard.Pace;
import branchlight.worker.guard.Source;
import branchlight.worker.guard.Variation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs a candidate once, and reads all that a test could assert. The result is called a sample. */
final class Observer {
    private static final int LONGEST_TRACE = 2000;
    private static final int MOST_STUB_CALLS = 60;
    private static final int MOST_ANSWERED = 6;
    /** As in outcome.py. */
    private static final int FIRST_SINK = -1000;

    /** The project's classes that candidates have initialised, in order. */
    final Set<String> known = new LinkedHashSet<>();
    final FreshCopy plain;
    /** Initialised under a variation, and with identity hashes of its own. */
    final FreshCopy varied;
    /** One for each of {@link Locales#FOREIGN}. */
    final List<FreshCopy> foreign;
    /** What any initialiser has been seen to read, and what the project's own have. */
    final Set<Source> captured = EnumSet.noneOf(Source.class);
    final Set<Source> fixed = EnumSet.noneOf(Source.class);
    final Polluters polluters = new Polluters();

    /** Of the latest sample. They differ where nothing that a test sees does. */
    List<Integer> trace;
    int steps;
    BitSet initialiserHits;
    boolean changedStatics;
    /** The call had reflection list some methods, and threw. */
    boolean threwAfterListing;

    private Class<?> tested;
    private final Session session;
    private final Map<String, List<?>> getters = new HashMap<>();

    Observer(Session session) {
        this.session = session;
        plain = new FreshCopy(session, known);
        varied = new FreshCopy(session, known);
        foreign = Locales.FOREIGN.stream().map(each -> new FreshCopy(session, known)).toList();
    }

    /** The indexes of the members that may be read from an object of this class. */
    List<?> getters(String className) throws Exception {
        if (!getters.containsKey(className)) {
            Thread.interrupted();
            Arguments answer = Attempt.excused(() -> Main.ask(Map.of("getters", className)));
            session.define(answer);
            getters.put(className, answer.list("getters"));
        }
        return getters.get(className);
    }

    Map<String, Object> sampleFresh(FreshCopy fresh, List<?> candidate) throws Exception {
        ThreadLocals.forget();
        Map<String, Object> sample = sample(fresh.take(), candidate);
        initialiserHits = fresh.initialiserHits(tested);
        changedStatics = !fresh.giveBack().isEmpty();
        return sample;
    }

    /** Read in a run of its own, so that reading cannot disturb the one that counts. */
    List<Object> stateBefore(List<?> candidate) throws Exception {
        ThreadLocals.forget();
        Trial trial = new Trial(plain.take(), Pace.CAREFUL);
        List<Object> before = trial.arrange(candidate) ? participants(trial) : List.of();
        trial.end();
        plain.giveBack();
        return before;
    }

    Map<String, Object> sample(ProjectCopy copy, List<?> candidate) throws Exception {
        return sample(copy, Pace.CAREFUL, candidate);
    }

    Map<String, Object> sample(ProjectCopy copy, Pace pace, List<?> candidate) throws Exception {
        return sample(new Trial(copy, pace), candidate, false, P.NO_PROBE);
    }

    /** With the state before the call too. Static state is put back, as a flip can leave any behind. */
    Map<String, Object> sampleChanges(Pace pace, List<?> candidate, int flipped) throws Exception {
        ThreadLocals.forget();
        int initialised = known.size();
        Map<String, Object> sample = sample(new Trial(plain.take(), pace), candidate, true, flipped);
        plain.giveBack();
        if (flipped != P.NO_PROBE && known.size() > initialised) {
            plain.discard(); // an initialiser may have met the flip, and kept what it gave
        }
        return sample;
    }

    private Map<String, Object> sample(Trial trial, List<?> candidate, boolean withBefore, int flipped)
            throws Exception {
        Map<String, Object> readings = new HashMap<>();
        trace = List.of();
        if (trial.arrange(candidate)) {
            if (withBefore) {
                readings.put("before", participants(trial));
            }
            P.trace(LONGEST_TRACE);
            int listings = Variation.LISTINGS.get();
            P.flip(flipped);
            trial.call();
            P.flip(P.NO_PROBE);
            // A test reads its results at once, whether or not other threads have done their work.
            boolean atOnce = Hooks.holding;
            if (atOnce && trial.completed()) {
                read(trial, readings);
            }
            trial.settle();
            threwAfterListing = !trial.returned() && Variation.LISTINGS.get() != listings;
            trace = Arrays.stream(trial.trace).boxed().toList();
            P.trace(0);
            tested = trial.builder.act.getDeclaringClass();
            steps = trial.attempt.steps();
            if (!atOnce && trial.completed()) {
                read(trial, readings);
            }
            // A test can wait for a call on a mock.
            if (trial.completed()) {
                readCalls(trial, readings);
            }
        }
        trial.end();
        Map<String, Object> sample = trial.report(true);
        if (trial.completed()) {
            sample.putAll(readings);
        }
        return sample;
    }

    private static void read(Trial trial, Map<String, Object> readings) throws Exception {
        Reader reader = new Reader(trial);
        Class<?> declared = trial.builder.resultType();
        if (trial.returned() && declared != void.class) {
            readings.put("result", reader.value(trial.result, declared));
        }
        if (trial.ownException() != null) {
            readings.put("exception", reader.exception(trial.ownException()));
        }
        List<Object> after = participants(trial);
        if (!after.isEmpty()) {
            readings.put("after", after);
        }
        Object yielded = readings.containsKey("result") ? reader.yielded(trial.result) : null;
        if (yielded != null) {
            readings.put("yielded", yielded);
        }
    }

    private static void readCalls(Trial trial, Map<String, Object> readings) throws Exception {
        Reader reader = new Reader(trial);
        List<Object> calls = new ArrayList<>();
        // Part of the list would give wrong counts.
        if (trial.builder.stubCalls.size() <= MOST_STUB_CALLS) {
            for (Builder.StubCall call : List.copyOf(trial.builder.stubCalls)) {
                List<Object> given = new ArrayList<>();
                for (int i = 0; i < call.arguments().length; i++) {
                    given.add(reader.argument(call.arguments()[i], call.method().getParameterTypes()[i]));
                }
                calls.add(List.of(call.stub(), Reader.describe(call.method()), given));
            }
        }
        readings.put("calls", calls);
        readings.put("timing", trial.builder.stubCalls.size() > MOST_STUB_CALLS ? "unknown"
                : trial.builder.calledElsewhere ? "later" : "at once");
        readings.put("earlier", trial.builder.askedEarlier.stream()
                .map(call -> List.of(call.stub(), call.signature()))
                .toList());
    }

    private static List<Object> participants(Trial trial) throws Exception {
        Reader reader = new Reader(trial);
        List<Object> seen = new ArrayList<>();
        List<Object> read = new ArrayList<>();
        for (int i = -1; i < trial.builder.arguments.length; i++) {
            Object value = i < 0 ? trial.builder.receiver : trial.builder.arguments[i];
            if (reader.canChange(value) && read.stream().noneMatch(other -> other == value)) {
                read.add(value);
                seen.add(List.of(i, reader.participant(value)));
            }
        }
        for (int i = 0; i < trial.builder.sinks.size(); i++) {
            Object sink = trial.builder.sinks.get(i);
            if (read.stream().noneMatch(other -> other == sink)) {
                seen.add(List.of(FIRST_SINK - i, reader.participant(sink)));
            }
        }
        for (int i = 0; i < Math.min(trial.builder.answered.size(), MOST_ANSWERED); i++) {
            Object value = trial.builder.answered.get(i);
            if (reader.canChange(value)) {
                seen.add(List.of(Reader.FIRST_ANSWERED - i, reader.participant(value)));
            }
        }
        return seen;
    }
}
