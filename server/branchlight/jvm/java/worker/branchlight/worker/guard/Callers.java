package branchlight.worker.guard;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Who is calling a hook. Each question walks the stack, so ask only when the answer matters. */
final class Callers {
    private static final StackWalker WALKER =
            StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
    private static final List<String> LOGGERS = List.of(
            "org.slf4j.", "ch.qos.logback.", "org.apache.logging.", "org.apache.log4j.",
            "org.apache.commons.logging.", "org.jboss.logging.", "java.util.logging.Logger");
    private static final List<String> LOGGER_FACTORIES = List.of(
            "org.slf4j.LoggerFactory", "org.apache.logging.log4j.LogManager", "org.apache.log4j.LogManager");

    private Callers() {}

    /** Loads what walking needs, so that no hook is the first to. */
    static void prepare() {
        isLogging();
        isStartingLogger();
        isInitialisingJdk();
        ofHookedMethod();
    }

    /** What a logger reads ends up in the log, and not in a result. */
    static boolean isLogging() {
        return any(name -> LOGGERS.stream().anyMatch(name::startsWith));
    }

    /** Whether a logging library is following the project's configuration, and not a call with inputs. */
    static boolean isStartingLogger() {
        return belowProject(frame -> LOGGER_FACTORIES.contains(frame.getClassName()));
    }

    static boolean isInitialisingJdk() {
        return belowProject(
                frame -> frame.getMethodName().equals("<clinit>") && Guard.isJdk(frame.getDeclaringClass()));
    }

    /** Whether a class of such a name is on the stack. */
    static boolean any(Predicate<String> className) {
        return WALKER.walk(frames -> frames.map(StackWalker.StackFrame::getClassName).anyMatch(className));
    }

    /** Whether such a frame lies between the hook and the project's innermost one. */
    static boolean belowProject(Predicate<StackWalker.StackFrame> wanted) {
        return WALKER.walk(frames -> hooked(frames)
                .takeWhile(frame -> !Guard.isProject(frame.getClassName()))
                .anyMatch(wanted));
    }

    /**
     * Whether the system class loader is wanted by the user's code, and not by the JDK or for Mockito's
     * agent.
     */
    static boolean wantResources() {
        return WALKER.walk(frames -> hooked(frames).skip(1).findFirst())
                .filter(frame -> Guard.isJdk(frame.getDeclaringClass())
                        ? frame.getMethodName().startsWith("getSystemResource")
                        : !frame.getClassName()
                                .matches("(net[.]bytebuddy|org[.](mockito|junit|testng))[.].*"))
                .isPresent();
    }

    /** The class that called the JDK's method which holds the hook. */
    static Class<?> ofHookedMethod() {
        return WALKER.walk(frames -> hooked(frames).skip(1).findFirst())
                .<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                .orElse(Object.class);
    }

    private static Stream<StackWalker.StackFrame> hooked(Stream<StackWalker.StackFrame> frames) {
        return frames.dropWhile(frame -> !frame.getClassName().equals("branchlight.runtime.Hooks")).skip(1);
    }
}
