package branchlight.worker.sandbox;

import branchlight.runtime.P;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A copy whose static state is as the initialisers left it. Loading classes again is slow, so it initialises
 * those that candidates are known to use, takes an {@link Image}, and restores that after each run.
 */
final class FreshCopy {
    static final int MOST_OBJECTS = 100_000;

    private final Session session;
    /** The classes to initialise. All fresh copies share and add to it. */
    private final Set<String> known;
    private final Set<String> tried = new LinkedHashSet<>();
    private final Set<String> failing = new LinkedHashSet<>();
    private final Set<Class<?>> imaged = new LinkedHashSet<>();
    private final Map<Class<?>, BitSet> initialiserHits = new HashMap<>();
    private ProjectCopy copy;
    private Image image;

    FreshCopy(Session session, Set<String> known) {
        this.session = session;
        this.known = known;
    }

    static List<Class<?>> initialised(ProjectCopy copy) {
        return copy.projectClasses.stream().filter(Internals::isInitialised).toList();
    }

    /** Call between attempts, and {@link #giveBack} afterwards. */
    ProjectCopy take() {
        while (!session.isFit(copy) || !tried.containsAll(known)) {
            if (!session.isFit(copy)) {
                copy = session.newCopy();
                tried.clear();
                imaged.clear();
                initialiserHits.clear();
            }
            for (String name : List.copyOf(known)) {
                if (!copy.spoiled && tried.add(name) && !failing.contains(name)) {
                    initialise(name);
                }
            }
            image = Image.ofStatics(imaged, MOST_OBJECTS);
        }
        return copy;
    }

    /** Makes the copy fresh again, and names the fields that had been changed. */
    Set<String> giveBack() {
        if (copy.spoiled) {
            return Set.of();
        }
        Set<String> changed = image.restore();
        copy.spoiled |= !changed.isEmpty() && !image.isWhole();
        for (Class<?> type : copy.projectClasses) {
            if (!imaged.contains(type) && Internals.isInitialised(type)) {
                known.add(type.getName());
                tried.add(type.getName());
                imaged.add(type);
                copy.spoiled |= !Image.statics(type).isEmpty(); // nothing shows what they were at first
            }
        }
        return changed;
    }

    /** The next {@link #take} loads the classes again. */
    void discard() {
        copy.spoiled = true;
    }

    /** The probes that a test takes just by being the first to use this class. */
    BitSet initialiserHits(Class<?> type) {
        return initialiserHits.getOrDefault(type, new BitSet());
    }

    private void initialise(String name) {
        if (copy.initialise(name) == null) {
            failing.add(name);
            return;
        }
        BitSet hits = P.drain();
        for (Class<?> type : copy.projectClasses) {
            if (!imaged.contains(type) && Internals.isInitialised(type)) {
                imaged.add(type);
                initialiserHits.put(type, hits);
            }
        }
    }
}
