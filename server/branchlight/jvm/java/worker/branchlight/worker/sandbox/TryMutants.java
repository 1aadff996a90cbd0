package branchlight.worker.sandbox;

import branchlight.runtime.M;
import branchlight.runtime.P;
import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import branchlight.worker.guard.Pace;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Runs each candidate as it is, and then under the mutants that it infects. mutant_run.py has the request.
 */
public final class TryMutants implements Operation {
    @Override
    public Map<String, Object> run(Arguments request, Consumer<Map<String, Object>> events) throws Exception {
        Session session = Session.of(request).mutated(request.paths("classes"));
        List<?> trials = request.list("candidates");
        Round round = new Round(session, request);
        P.reset(0);
        M.reset(round.tries.length);
        Batch batch = new Batch(trials.size());
        Map<String, Object> answer = new HashMap<>(batch.run(() -> batch.answerEach(
                trials, trial -> round.run((List<?>) trial.get(0), Run.bits((String) trial.get(1))))));
        answer.put("answers", ((List<?>) answer.get("answers")).stream().map(TryMutants::blamed).toList());
        M.reset(0);
        return answer;
    }

    /** An answer that the batch gave in a candidate's place says which mutant wore the JVM out. */
    private static Object blamed(Object answer) {
        if (!(answer instanceof Map<?, ?> report) || report.containsKey("reached")) {
            return answer;
        }
        Map<Object, Object> more = new HashMap<>(report);
        more.put("stuck", M.selected());
        return more;
    }

    private static final class Round {
        final int[] tries;
        private final Session session;
        private final BitSet others;
        private final BitSet killed = new BitSet();
        private final long mostTries;
        private final Pace pace;
        private final boolean once;
        private final boolean detailed;

        Round(Session session, Arguments request) {
            this.session = session;
            tries = new int[(int) request.number("mutants")];
            others = Run.bits(request.string("others"));
            mostTries = request.number("tries");
            pace = Pace.searching(request.number("steps"));
            once = request.flag("once");
            detailed = request.flag("detailed");
        }

        Map<String, Object> run(List<?> candidate, BitSet own) throws Exception {
            M.select(M.NONE);
            Trial plain = session.resetter.run(pace, candidate);
            BitSet infected = M.infected();
            Map<String, Object> report = plain.report(false);
            report.put("reached", Trial.hex(M.reached()));
            report.put("infected", Trial.hex(infected));
            report.put("misses", Run.rows(M.misses()));
            report.put("steps", plain.attempt.steps());
            BitSet chosen = plain.completed() ? choose(own, infected) : new BitSet();
            if (chosen.isEmpty()) {
                return report;
            }
            Pace leash = Pace.after(plain.attempt.steps());
            Map<String, Object> control = sample(M.NONE, leash, candidate);
            Object first = Samples.visible(control);
            Map<Integer, Map<String, Object>> rivals = new TreeMap<>();
            for (int id = chosen.nextSetBit(0); id >= 0; id = chosen.nextSetBit(id + 1)) {
                Map<String, Object> rival = sample(id, leash, candidate);
                // What the guard stops, a real test might well have passed.
                if (!rival.containsKey("effect") && !Samples.visible(rival).equals(first)) {
                    rivals.put(id, rival);
                }
            }
            if (rivals.isEmpty()) {
                return report;
            }
            // The clock, an identity hash or state that a mutant left behind would pass for a difference.
            Object again = Samples.visible(sample(M.NONE, leash, candidate));
            rivals.values().removeIf(rival -> !Samples.differs(first, again, Samples.visible(rival)));
            BitSet differing = new BitSet();
            rivals.keySet().forEach(differing::set);
            killed.or(differing);
            report.put("killed", Trial.hex(differing));
            if (detailed) {
                report.put("control", control);
                report.put("rivals", rivals);
            }
            return report;
        }

        private BitSet choose(BitSet own, BitSet infected) {
            BitSet chosen = new BitSet();
            for (int id = infected.nextSetBit(0); id >= 0; id = infected.nextSetBit(id + 1)) {
                if (!(once && killed.get(id)) && (own.get(id) || others.get(id) && tries[id]++ < mostTries)) {
                    chosen.set(id);
                }
            }
            return chosen;
        }

        private Map<String, Object> sample(int mutant, Pace leash, List<?> candidate) throws Exception {
            ProjectCopy copy = session.used();
            M.select(mutant);
            Map<String, Object> sample = session.observer.sample(copy, leash, candidate);
            M.select(M.NONE);
            session.resetter.reset();
            return sample;
        }
    }
}
