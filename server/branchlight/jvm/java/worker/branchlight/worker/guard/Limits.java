package branchlight.worker.guard;

import branchlight.runtime.Hooks;
import branchlight.worker.bytecode.ClassPatcher;
import branchlight.worker.bytecode.Instruction;
import branchlight.worker.bytecode.MethodCode;
import branchlight.worker.bytecode.Opcodes;
import branchlight.worker.bytecode.Reference;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Ends runaway code by counting, which is quick and repeatable. {@link Supervisor} catches the rest. */
public final class Limits {
    static final int STEPS = 1_000_000;
    /** An initialiser runs once, and may fill large tables. */
    static final int INITIALISER_STEPS = 100_000_000;

    private static final long LONGEST_ARRAY = 1 << 24;
    private static final int ELEMENTS_A_STEP = 8;
    private static final long SLEEP_MILLIS = 200;
    private static final String HOOKS = JdkPatches.HOOKS;

    private Limits() {}

    /** Adds the hooks to a class of the project or of a library. */
    public static byte[] patch(byte[] classFile, boolean isProject) {
        return ClassPatcher.patch(classFile, method -> true, code -> {
            noteInitialiser(code); // first, so that no step can fail before it is noted
            countSteps(code, "step");
            capArrays(code);
            redirectSleeps(code);
            noteThrows(code);
            Variation.patch(code, isProject);
        });
    }

    /** For a class that is not to be limited: what an initialiser does once is not held against a test. */
    public static byte[] patchInitialiser(byte[] classFile) {
        return ClassPatcher.patch(
                classFile, method -> method.name().equals("<clinit>"), Limits::noteInitialiser);
    }

    static void addTo(JdkPatches jdk) {
        // Where a small argument buys minutes of work.
        for (String place : new String[] {
            "java/math/BigInteger", "java/math/MutableBigInteger", "java/math/BigDecimal",
            "java/util/regex/Pattern$* match match0 match1 match2", "java/util/stream/Streams$Range*",
            "java/util/Formatter$FormatSpecifier",
        }) {
            jdk.patch(place, code -> {
                countSteps(code, "jdkStep");
                capArrays(code);
            }).optional();
        }
        for (String place : new String[] {
            "java/util/ArrayList <init>", "java/util/HashMap resize", "java/util/BitSet",
            "java/util/Arrays copyOf copyOfRange",
            "java/lang/AbstractStringBuilder <init>", "java/lang/String repeat",
            "java/nio/Heap*Buffer <init>",
            "java/io/ByteArrayOutputStream <init>",
        }) {
            jdk.patch(place, Limits::capArrays).optional();
        }
        jdk.patch("java/util/concurrent/TimeUnit sleep timedWait", Limits::redirectSleeps);
        jdk.onEntry("java/util/concurrent/locks/LockSupport park", call -> {
            // The JDK's own threads hold locks now and then, so a wait for one need not be a hang.
            Object blocker = call.length > 1 ? call[1] : LockSupport.getBlocker(Thread.currentThread());
            Attempt attempt = ownAttempt();
            if (attempt != null && attempt.stop() != null) {
                throw Stop.NOW;
            }
            if (blocker == null || !blocker.getClass().getName().contains("Lock$")) {
                waiting(0);
            }
        });
        jdk.onEntry("java/util/concurrent/locks/LockSupport parkNanos",
                call -> waiting(Math.max(1, TimeUnit.NANOSECONDS.toMillis((Long) call[call.length - 1]))));
    }

    /** Makes the next step, in any thread, the last. */
    static void exhaust() {
        Hooks.steps = -1;
        Hooks.jdkSteps = -1;
    }

    static void outOfSteps() {
        Attempt attempt = Attempt.ofThisThread();
        if (Guard.trusted() || attempt != null && attempt.isPaused()) {
            return;
        }
        if (attempt != null && Hooks.steps >= 0 && Callers.isInitialisingJdk()) {
            Hooks.jdkSteps = attempt.pace.jdkSteps(); // cut short, that class would be broken for good
            return;
        }
        if (attempt != null) {
            throw attempt.stop("hang");
        }
        if (Threads.isCondemned()) {
            throw Stop.NOW;
        }
        if (Attempt.current() == null) {
            Hooks.steps = STEPS;
            Hooks.jdkSteps = Integer.MAX_VALUE;
        }
    }

    static void allocating(long elements) {
        Attempt attempt = Guard.trusted() ? null : Attempt.ofThisThread();
        if (attempt == null || attempt.isPaused() || attempt.isExcused()) {
            return;
        }
        if (elements > LONGEST_ARRAY) {
            throw attempt.stop("exhausted");
        }
        if ((Hooks.jdkSteps -= (int) (elements / ELEMENTS_A_STEP)) < 0) {
            throw attempt.stop("hang");
        }
    }

    static long sleeping(long millis) {
        Attempt attempt = ownAttempt();
        if (attempt == null || millis <= 0) {
            Attempt rehearsal = DeferredWork.isRehearsing() ? Attempt.current() : null;
            return rehearsal != null && rehearsal.woken.add(Thread.currentThread())
                    ? Math.min(millis, 0) : millis;
        }
        attempt.waitsBriefly = true;
        spend(attempt, millis);
        return attempt.pace.patience() == 1 && Threads.alone(attempt) ? 0 : millis;
    }

    static void waiting(long millis) {
        Attempt attempt = ownAttempt();
        if (attempt == null) {
            return;
        }
        attempt.waitsBriefly = millis > 0 && millis < Interleaving.BRIEF_MILLIS;
        if (Threads.alone(attempt) && !attempt.thread.isInterrupted()) {
            spend(attempt, millis == 0 ? Long.MAX_VALUE : millis);
        }
    }

    /** The attempt whose own thread this is. Waiting is what its other threads are for. */
    private static Attempt ownAttempt() {
        if (Threads.isCondemned()) {
            throw Stop.NOW;
        }
        Attempt attempt = Attempt.current();
        return attempt != null && attempt.thread == Thread.currentThread() && !attempt.isPaused()
                ? attempt
                : null;
    }

    private static void spend(Attempt attempt, long millis) {
        if (millis > SLEEP_MILLIS - attempt.sleptMillis) {
            throw attempt.stop("hang");
        }
        attempt.sleptMillis += millis;
    }

    private static void countSteps(MethodCode code, String hook) {
        code.entry.callStatic(HOOKS, hook, "()V");
        for (Instruction instruction : code.instructions) {
            if (instruction.jumpsBack()) {
                instruction.before().callStatic(HOOKS, hook, "()V");
            }
        }
    }

    private static void capArrays(MethodCode code) {
        for (Instruction instruction : code.instructions) {
            if (instruction.dimensions() == 1) {
                instruction.before().op(Opcodes.DUP).callStatic(HOOKS, "allocate", "(I)V");
            } else if (instruction.dimensions() > 1) {
                instruction.before().op(Opcodes.DUP2).callStatic(HOOKS, "allocate", "(II)V");
            }
        }
    }

    private static void redirectSleeps(MethodCode code) {
        for (Instruction instruction : code.instructions) {
            Reference called = instruction.reference();
            if (called == null) {
                continue;
            }
            if (called.is("java/lang/Thread", "sleep") && called.descriptor().startsWith("(J")) {
                instruction.redirect(HOOKS, "sleep", called.descriptor());
            } else if (instruction.opcode == Opcodes.INVOKEVIRTUAL && called.name().equals("wait")) {
                if (called.descriptor().equals("()V")) {
                    instruction.redirect(HOOKS, "waitOn", "(Ljava/lang/Object;)V");
                } else if (called.descriptor().equals("(J)V")) {
                    instruction.redirect(HOOKS, "waitOn", "(Ljava/lang/Object;J)V");
                }
            }
        }
    }

    /** {@code throw new X()} and {@code throw x()}, but not the rethrow at the end of a finally block. */
    private static void noteThrows(MethodCode code) {
        for (int i = 1; i < code.instructions.size(); i++) {
            Instruction instruction = code.instructions.get(i);
            if (instruction.opcode == Opcodes.ATHROW && code.instructions.get(i - 1).calls()) {
                instruction.before().op(Opcodes.DUP)
                        .callStatic(HOOKS, "throwing", "(Ljava/lang/Throwable;)V");
            }
        }
    }

    private static void noteInitialiser(MethodCode code) {
        if (!code.method.name().equals("<clinit>")) {
            return;
        }
        String name = code.method.owner().replace('/', '.');
        code.entry.push(name).callStatic(HOOKS, "initialiserStarts", "(Ljava/lang/String;)V");
        for (Instruction instruction : code.instructions) {
            if (instruction.returns()) {
                instruction.before().push(name).callStatic(HOOKS, "initialiserEnds", "(Ljava/lang/String;)V");
            }
        }
    }
}
