package branchlight.worker.guard;

/** Unwinds code that has run too long, or asked for too much. Catching it does not help: more follow. */
public final class Stop extends Error {
    private static final long serialVersionUID = 1;

    static final Stop NOW = new Stop();

    private Stop() {
        super("Branchlight stopped this code", null, false, false);
    }
}
