package branchlight.worker.sandbox;

import branchlight.runtime.P;
import branchlight.worker.guard.Attempt;
import branchlight.worker.guard.Blame;
import branchlight.worker.guard.Effect;
import branchlight.worker.guard.Guard;
import branchlight.worker.guard.Pace;
import branchlight.worker.guard.Surroundings;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One run of one candidate: {@link #arrange}, {@link #act}, {@link #end}, and then its {@link #report}. */
final class Trial {
    /** A class of the JDK's was cut short as it started, and will never work in this JVM. */
    static final class JdkBroken extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static final int LONGEST_MESSAGE = 500;
    private static final String BROKEN_CLASS = "Could not initialize class ";

    private static boolean anyWasStopped;

    final ProjectCopy copy;
    final Attempt attempt;
    final Builder builder;
    Object result;
    BitSet arranged;
    BitSet hits;
    List<P.Miss> misses = List.of();
    int[] trace;

    private String ending = "returned";
    private Throwable thrown;
    private List<Object> thrownReport;
    private boolean messageVaries;

    Trial(ProjectCopy copy, Pace pace) {
        this.copy = copy;
        Thread.currentThread().setContextClassLoader(copy);
        P.drain();
        attempt = Attempt.begin(pace);
        builder = new Builder(copy, attempt);
    }

    static Trial run(ProjectCopy copy, Pace pace, List<?> candidate) {
        Trial trial = new Trial(copy, pace);
        if (trial.arrange(candidate)) {
            trial.act();
        }
        trial.end();
        return trial;
    }

    /** Whether the final call can be made. */
    boolean arrange(List<?> candidate) {
        try {
            builder.arrange(candidate);
        } catch (Throwable e) {
            failed("unbuilt", e);
        }
        attempt.pause(true);
        arranged = P.drain();
        P.misses();
        return thrown == null && !stopped();
    }

    void act() {
        call();
        settle();
    }

    /** The first half of {@link #act}. Threads that the call has started may still be at work after it. */
    void call() {
        attempt.pause(false);
        try {
            result = builder.act();
        } catch (InvocationTargetException | Error e) {
            failed("threw", e);
        } catch (ReflectiveOperationException | RuntimeException e) {
            failed("unbuilt", e); // the arguments do not fit
        }
        attempt.pause(true);
    }

    void settle() {
        attempt.settle();
        hits = P.drain();
        misses = P.misses();
        trace = P.traced();
        describeThrown();
    }

    /** Whether the final call was made and came to an end of its own. */
    boolean completed() {
        return ending().equals("returned") || ending().equals("threw");
    }

    /** Whether the guard ended it, for an effect or at a limit. */
    boolean stopped() {
        return attempt.effect() != null || attempt.stop() != null;
    }

    /** What the final call threw, if its class is not the JDK's and so may say more than a message. */
    Throwable ownException() {
        return ending().equals("threw") && !Guard.isJdk(thrown.getClass()) ? thrown : null;
    }

    boolean returned() {
        return ending().equals("returned");
    }

    /** It returned, or threw on purpose. */
    boolean isClean() {
        return returned() || thrownReport != null && Boolean.TRUE.equals(thrownReport.get(3));
    }

    void end() {
        if (hits == null) {
            attempt.settle();
            describeThrown();
        }
        builder.close();
        attempt.end();
        copy.spoiled |= attempt.spoiled();
        if (thrown instanceof NoClassDefFoundError && anyWasStopped && isOfTheJdk(thrown.getMessage())) {
            throw new JdkBroken();
        }
        anyWasStopped |= attempt.stop() != null;
    }

    /** With {@code forTest}, it leaves out a message that no test should assert. */
    Map<String, Object> report(boolean forTest) {
        Map<String, Object> report = reportOf(attempt, ending(), hits);
        if (thrownReport != null) {
            if (forTest && messageVaries) {
                thrownReport.set(1, null);
            }
            report.put("thrown", thrownReport);
        }
        return report;
    }

    static Map<String, Object> reportOf(Attempt attempt, String ending, BitSet hits) {
        Map<String, Object> report = new HashMap<>();
        report.put("ending", ending);
        report.put("hits", hex(hits));
        Effect effect = attempt.effect();
        if (effect != null) {
            report.put("ending", "effect");
            report.put("effect", Arrays.asList(effect.kind(), effect.detail(), site(effect.site())));
        } else if (attempt.stopSite() != null) {
            report.put("site", site(attempt.stopSite()));
        }
        return report;
    }

    static String hex(BitSet bits) {
        if (bits == null || bits.isEmpty()) {
            return "0";
        }
        long[] words = bits.toLongArray();
        StringBuilder out = new StringBuilder(16 * words.length);
        for (int i = words.length - 1; i >= 0; i--) {
            out.append(HexFormat.of().toHexDigits(words[i]));
        }
        return out.toString();
    }

    private String ending() {
        return attempt.effect() != null ? "effect" : attempt.stop() != null ? attempt.stop() : ending;
    }

    private void failed(String how, Throwable caught) {
        attempt.pause(true);
        ending = how;
        thrown = caught instanceof InvocationTargetException && caught.getCause() != null
                ? caught.getCause()
                : caught;
        boolean brokenBefore = thrown.getClass() == NoClassDefFoundError.class
                && String.valueOf(thrown.getMessage()).startsWith(BROKEN_CLASS);
        if (brokenBefore || thrown.getClass() == ExceptionInInitializerError.class) {
            ending = "unbuilt"; // the first use of a broken class throws the one, and later uses the other
        }
        if (thrown.getClass() == StackOverflowError.class || thrown.getClass() == OutOfMemoryError.class) {
            copy.spoiled |= thrown instanceof OutOfMemoryError;
            attempt.exhausted(thrown);
        }
    }

    /** An exception's own methods are the user's code too. */
    private void describeThrown() {
        if (thrown == null || stopped()) {
            return;
        }
        if (thrown.getClass() == ExceptionInInitializerError.class && thrown.getCause() != null) {
            describeFailedInitialiser(thrown.getCause());
            return;
        }
        StackTraceElement[] found = attempt.aside(thrown::getStackTrace);
        StackTraceElement[] stack = found == null ? new StackTraceElement[0] : found;
        boolean deliberate = Blame.deliberate(thrown, stack);
        messageVaries = Blame.jdkWrote(thrown, stack);
        String message = attempt.aside(thrown::getMessage);
        if (message != null && message.length() > LONGEST_MESSAGE) {
            message = message.substring(0, LONGEST_MESSAGE);
            messageVaries = true;
        }
        messageVaries |= message != null && Surroundings.machinePathIn(message) >= 0;
        List<List<Object>> frames = Guard.frames(stack).stream().map(Trial::site).toList();
        thrownReport = Arrays.asList(
                thrown.getClass().getName(), message, site(Guard.site(stack)), deliberate, frames);
    }

    /** The message is the class of what it threw, and the site is the initialiser. */
    private void describeFailedInitialiser(Throwable cause) {
        StackTraceElement[] stack = attempt.aside(cause::getStackTrace);
        StackTraceElement initialiser = Stream.ofNullable(stack).flatMap(Arrays::stream)
                .filter(frame -> frame.getMethodName().equals("<clinit>"))
                .findFirst()
                .orElse(null);
        thrownReport =
                Arrays.asList(
                        thrown.getClass().getName(), cause.getClass().getName(), site(initialiser), false,
                        List.of());
    }

    private static boolean isOfTheJdk(String message) {
        if (message == null || !message.startsWith(BROKEN_CLASS)) {
            return false;
        }
        try {
            String name = message.substring(BROKEN_CLASS.length());
            return Guard.isJdk(Class.forName(name, false, ClassLoader.getPlatformClassLoader()));
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    private static List<Object> site(StackTraceElement frame) {
        return frame == null
                ? null
                : List.of(frame.getClassName(), frame.getMethodName(), frame.getLineNumber());
    }
}
