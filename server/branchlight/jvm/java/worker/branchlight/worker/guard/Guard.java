package branchlight.worker.guard;

import branchlight.runtime.Hooks;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Stands between the user's code and the world. Once installed, it stays for the life of the JVM. */
public final class Guard implements Hooks.Listener {
    private static final int MOST_FRAMES = 12;
    private static final JdkPatches PATCHES = new JdkPatches();
    private static final Queue<Thread> HOUSEKEEPERS = new ConcurrentLinkedQueue<>();

    private static Thread main;
    private static Thread lifeline;
    private static volatile Predicate<String> projectClasses = name -> false;

    private Guard() {}

    /** Call from the worker's main thread, which from then on must run none of the user's code. */
    public static void install(Path scratch, Thread lifelineThread)
            throws ClassNotFoundException, UnmodifiableClassException {
        main = Thread.currentThread();
        lifeline = lifelineThread;
        Scratch.use(scratch);
        Surroundings.addTo(PATCHES);
        FileRules.addTo(PATCHES); // where both have a hook, the later one runs first
        WorldRules.addTo(PATCHES);
        Threads.addTo(PATCHES);
        Limits.addTo(PATCHES);
        Variation.addTo(PATCHES);
        Machine.addTo(PATCHES);
        BuildValues.addTo(PATCHES);
        Interleaving.addTo(PATCHES);
        DeferredWork.addTo(PATCHES);
        JvmState.replaceConsole();
        JvmState.remember();
        // Loading a class passes hooks, so the hooks must not be the first to need one.
        for (Class<?> type : List.of(Attempt.class, Blame.class, Effect.class, Stop.class, Source.class)) {
            Class.forName(type.getName());
        }
        Callers.prepare();
        Hooks.listener = new Guard();
        PATCHES.install(Agent.instrumentation());
    }

    /** Says which binary names are the project's own, so that an effect can be placed. */
    public static void projectIs(Predicate<String> classes) {
        projectClasses = classes;
    }

    static boolean isProject(String className) {
        return projectClasses.test(className);
    }

    /** The innermost frame in the project's own code, or null. */
    public static StackTraceElement site(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (isProject(frame.getClassName())) {
                return frame;
            }
        }
        return null;
    }

    /** The project's frames, innermost first, after the library's method that the innermost had called. */
    public static List<StackTraceElement> frames(StackTraceElement[] stack) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (int i = 0; i < stack.length && frames.size() < MOST_FRAMES; i++) {
            if (isProject(stack[i].getClassName())) {
                if (frames.isEmpty() && i > 0) {
                    // A library's lines change with its version, and the JDK's with the machine.
                    StackTraceElement called = stack[i - 1];
                    frames.add(new StackTraceElement(called.getClassName(), called.getMethodName(), null, 0));
                }
                frames.add(stack[i]);
            }
        }
        return frames;
    }

    public static boolean isJdk(Class<?> type) {
        return type.getModule().getLayer() == ModuleLayer.boot();
    }

    /** Records an effect, and gives the exception that stops it: the user's code may well swallow that. */
    static SecurityException refuse(String kind, String detail) {
        SecurityException refusal = new SecurityException("Branchlight stopped a call that " + detail);
        Attempt attempt = Attempt.ofThisThread();
        if (attempt != null) {
            attempt.record(new Effect(kind, detail, site(refusal.getStackTrace())));
        }
        return refusal;
    }

    /** Runs the worker's own code, unguarded, on a thread that otherwise runs the user's. */
    public static void housekeep(Runnable chore) {
        unguarded(() -> {
            chore.run();
            return null;
        });
    }

    static <T> T unguarded(Supplier<T> chore) {
        HOUSEKEEPERS.add(Thread.currentThread());
        try {
            return chore.get();
        } finally {
            HOUSEKEEPERS.remove(Thread.currentThread());
        }
    }

    static boolean trusted() {
        Thread thread = Thread.currentThread();
        return thread == main || thread == lifeline || HOUSEKEEPERS.contains(thread);
    }

    @Override
    public void outOfSteps() {
        Limits.outOfSteps();
    }

    @Override
    public void givingWay() {
        if (!trusted()) {
            Interleaving.hold();
        }
    }

    @Override
    public void allocating(long elements) {
        Limits.allocating(elements);
    }

    @Override
    public long sleeping(long millis) {
        return Limits.sleeping(millis);
    }

    @Override
    public void waiting(long millis) {
        Limits.waiting(millis);
    }

    @Override
    public void initialiserStarts(String className) {
        Attempt attempt = Attempt.ofThisThread();
        if (attempt != null) {
            attempt.initialiserStarts(className);
        }
    }

    @Override
    public void initialiserEnds(String className) {
        Attempt attempt = Attempt.ofThisThread();
        if (attempt != null) {
            attempt.initialiserEnds(className);
        }
    }

    @Override
    public void entering(int hook, Object[] receiverAndArguments) {
        if (!trusted()) {
            PATCHES.entries.get(hook).accept(receiverAndArguments);
        }
    }

    @Override
    public Object filter(int hook, Object value, Object receiver) {
        return trusted() ? value : PATCHES.filters.get(hook).apply(value, receiver);
    }
}
