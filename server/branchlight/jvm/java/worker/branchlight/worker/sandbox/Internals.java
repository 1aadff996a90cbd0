package branchlight.worker.sandbox;

import branchlight.worker.guard.Agent;
import java.lang.reflect.Method;

/** What only the JDK's internal Unsafe can do. */
final class Internals {
    private static final Object UNSAFE;
    private static final Method SHOULD_BE_INITIALISED;
    private static final Method ALLOCATE;

    static {
        try {
            Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
            UNSAFE = Agent.open(unsafe.getMethod("getUnsafe")).invoke(null);
            SHOULD_BE_INITIALISED = Agent.open(unsafe.getMethod("shouldBeInitialized", Class.class));
            ALLOCATE = Agent.open(unsafe.getMethod("allocateInstance", Class.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private Internals() {}

    static boolean isInitialised(Class<?> type) {
        try {
            return !(Boolean) SHOULD_BE_INITIALISED.invoke(UNSAFE, type);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** An instance on which no constructor has run. */
    static Object allocate(Class<?> type) throws ReflectiveOperationException {
        return ALLOCATE.invoke(UNSAFE, type);
    }
}
