package branchlight.worker.sandbox;

import branchlight.runtime.P;
import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import branchlight.worker.guard.Pace;
import branchlight.worker.guard.Source;
import branchlight.worker.guard.Variation;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Samples candidates as on other machines. Only for the perturbed JVM, whose defaults it changes.
 *
 * <p>The answer is a sample under the reference locale and zone, of classes that were initialised under
 * others. Its {@code others} differ for reasons that no test can undo. Its {@code defaults} has, for each
 * default that the run read, the samples under other values, and whether a test may pin it.
 */
public final class ObserveElsewhere implements Operation {
    /** What an initialiser may read that one other machine is too small a sample of. */
    private static final Set<Source> MANY_VALUED =
            EnumSet.of(Source.LOCALE, Source.FORMAT_LOCALE, Source.ZONE);

    private Observer observer;
    private List<Locales> languages;
    /** A sample, by a getter for one, initialised a class under the sample's defaults and not its world's. */
    private boolean initialisedLate;

    @Override
    public Map<String, Object> run(Arguments request, Consumer<Map<String, Object>> events) throws Exception {
        Session session = Session.of(request);
        observer = session.observer;
        observer.known.addAll(request.strings("known"));
        languages = Locales.otherLanguages(request.strings("translations"));
        List<?> candidates = request.list("candidates");
        P.reset(session.probes);
        Variations.moveElsewhere();
        Batch batch = new Batch(candidates.size());
        return batch.run(() -> {
            try {
                batch.answerEach(candidates, this::observe);
            } finally {
                Variation.use(null);
            }
        });
    }

    private Map<String, Object> observe(List<?> candidate) throws Exception {
        Map<String, Object> answer;
        do {
            initialisedLate = false;
            answer = observeOnce(candidate);
        } while (initialisedLate);
        return answer;
    }

    private Map<String, Object> observeOnce(List<?> candidate) throws Exception {
        Variation watched = Variations.elsewhere();
        Map<String, Object> first = samplePinned(0, candidate, watched);
        boolean changesStatics = observer.changedStatics;
        Differences others = new Differences(first);
        int worlds = Collections.disjoint(observer.captured, MANY_VALUED) ? 1 : Locales.FOREIGN.size();
        for (int i = 1; i < worlds; i++) {
            others.add("", samplePinned(i, candidate, Variations.elsewhere()));
        }
        if (watched.read.contains(Source.CHARSET)) {
            for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.US_ASCII)) {
                Variation variation = Variations.elsewhere();
                variation.charset = charset;
                others.add("", sample(0, Locales.REFERENCE::pin, candidate, variation));
            }
        }
        List<Object> defaults = new ArrayList<>();
        for (Source source : watched.read.contains(Source.LOCALE)
                ? List.of(Source.LOCALE, Source.ZONE)
                : List.of(Source.FORMAT_LOCALE, Source.ZONE)) {
            if (watched.read.contains(source)) {
                Differences found = new Differences(first);
                for (Locales locales : source == Source.ZONE ? Locales.otherZones() : languages) {
                    found.add("", sample(0, locales::use, candidate, Variations.elsewhere()));
                }
                // A pinned value that got into a static field would stay there for the other tests.
                boolean fixed = changesStatics || isFixed(source, watched.fixed)
                        || isFixed(source, observer.fixed);
                defaults.add(List.of(source.name(), !fixed, found.found));
            }
        }
        Map<String, Object> answer = new HashMap<>(first);
        answer.put("others", others.found);
        answer.put("defaults", defaults);
        return answer;
    }

    private static boolean isFixed(Source source, Set<Source> fixed) {
        return fixed.contains(source) || source == Source.LOCALE && fixed.contains(Source.FORMAT_LOCALE);
    }

    /** After a run that is not pinned, in which a library may keep a default that it reads on first use. */
    private Map<String, Object> samplePinned(int world, List<?> candidate, Variation variation)
            throws Exception {
        Variation watched = Variations.elsewhere();
        Trial.run(take(world, watched), Pace.CAREFUL, candidate);
        observer.captured.addAll(watched.readByInitialisers);
        watched.readByInitialisers.stream().filter(watched.fixed::contains).forEach(observer.fixed::add);
        observer.foreign.get(world).giveBack();
        return sample(world, Locales.REFERENCE::pin, candidate, variation);
    }

    private Map<String, Object> sample(
            int world, Runnable setDefaults, List<?> candidate, Variation variation) throws Exception {
        take(world, Variations.elsewhere());
        setDefaults.run();
        Variation.use(variation);
        int known = observer.known.size();
        Map<String, Object> sample = observer.sampleFresh(observer.foreign.get(world), candidate);
        if (observer.known.size() > known) {
            observer.foreign.get(world).discard();
            initialisedLate = true;
        }
        return sample;
    }

    private ProjectCopy take(int world, Variation variation) {
        Locales.FOREIGN.get(world).use();
        Variation.use(variation);
        return observer.foreign.get(world).take();
    }
}
