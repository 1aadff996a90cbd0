package branchlight.worker.guard;

import branchlight.runtime.Hooks;
import java.util.Arrays;
import java.util.Set;

/** Tells an exception that the user's code meant from one that befell it. */
public final class Blame {
    private static final Set<Class<?>> RAISED_BY_THE_JVM = Set.of(
            NullPointerException.class, ArithmeticException.class, ArrayIndexOutOfBoundsException.class,
            ArrayStoreException.class, ClassCastException.class, NegativeArraySizeException.class,
            IllegalMonitorStateException.class);

    private Blame() {}

    /** Whether a throw statement or a precondition check raised it. */
    public static boolean deliberate(Throwable thrown, StackTraceElement[] stack) {
        if (thrown == Hooks.thrown || !Guard.isJdk(thrown.getClass())) {
            return true;
        }
        int top = 0;
        while (top < stack.length && isCheck(stack[top])) {
            top++;
        }
        if (top == stack.length || isJdk(stack[top])) {
            return false;
        }
        return top > 0 || !RAISED_BY_THE_JVM.contains(thrown.getClass()) && !(thrown instanceof LinkageError);
    }

    /** Whether its message is the JDK's, and so may change with the next one. */
    public static boolean jdkWrote(Throwable thrown, StackTraceElement[] stack) {
        if (thrown == Hooks.thrown || !Guard.isJdk(thrown.getClass())) {
            return false;
        }
        if (stack.length == 0 || stack[0].getMethodName().equals("requireNonNull") || isMadeByCandidate(stack)) {
            return false;
        }
        return isJdk(stack[0]) || RAISED_BY_THE_JVM.contains(thrown.getClass())
                || thrown instanceof LinkageError;
    }

    /** As one is that a stub will throw. */
    private static boolean isMadeByCandidate(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .map(StackTraceElement::getClassName)
                .dropWhile(name -> name.startsWith("jdk.internal.reflect.") || name.startsWith("java.lang.reflect."))
                .limit(1)
                .anyMatch("branchlight.worker.sandbox.Builder"::equals);
    }

    private static boolean isCheck(StackTraceElement frame) {
        return frame.getClassName().equals("java.util.Objects")
                || frame.getClassName().startsWith("jdk.internal.util.Preconditions");
    }

    private static boolean isJdk(StackTraceElement frame) {
        return frame.getModuleName() != null;
    }
}
