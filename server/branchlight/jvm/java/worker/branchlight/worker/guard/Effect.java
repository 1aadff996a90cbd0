package branchlight.worker.guard;

/** Something that a test must not do. The kinds are those of {@code Effect} in outcome.py. */
public record Effect(String kind, String detail, StackTraceElement site) {}
