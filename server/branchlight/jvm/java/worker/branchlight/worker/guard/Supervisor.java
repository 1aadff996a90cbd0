package branchlight.worker.guard;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs attempts on a guarded thread, and stops those that counting steps cannot: they are blocked, or busy
 * inside the JDK. It goes by processor time where it can, so that a loaded machine makes no false hangs.
 */
public final class Supervisor {
    /** An attempt that cannot be stopped. Only ending the JVM helps. */
    public static final class Stuck extends Exception {
        private static final long serialVersionUID = 1;

        public final transient Attempt attempt;

        Stuck(Attempt attempt) {
            this.attempt = attempt;
        }
    }

    /** Half the default, so that a recursion that fits here fits under a test runner. */
    public static final long STACK_BYTES = 512 * 1024;
    private static final long POLL_MILLIS = 20;
    private static final long IDLE_MILLIS = 400;
    private static final long WALL_MILLIS = 8_000;
    private static final long EXCUSED_MILLIS = 60_000;
    private static final long GRACE_MILLIS = 300;

    private static ThreadMXBean threads;

    private final Attempt attempt;
    private final int period;
    private long lastPoll = System.nanoTime();
    private long lastProcessorTime = -1;
    private long lastLoaded;
    private long busy;
    private long idle;
    private long wall;
    private long excused;
    private boolean stopping;

    private Supervisor(Attempt attempt) {
        this.attempt = attempt;
        period = attempt.period;
    }

    /** Call from the main thread. {@code work} begins and ends its own attempts. */
    public static <T> T run(long stackBytes, Callable<T> work)
            throws Stuck, InterruptedException, ExecutionException {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(null, task, "main", stackBytes).start();
        Supervisor watch = null;
        while (true) {
            try {
                return task.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                Attempt attempt = Attempt.current();
                if (attempt == null) {
                    watch = null;
                } else if (watch == null || watch.attempt != attempt || watch.period != attempt.period) {
                    watch = new Supervisor(attempt);
                } else {
                    watch.poll();
                }
            }
        }
    }

    /** Whether the JVM should be replaced before another attempt. */
    public static boolean wornOut() {
        return Attempt.burdened();
    }

    private void poll() throws Stuck {
        account();
        attempt.checkDisk();
        if (stopping) {
            if (busy > GRACE_MILLIS || idle > GRACE_MILLIS * 4 || wall > WALL_MILLIS) {
                throw new Stuck(attempt);
            }
        } else if (attempt.stop() != null || excused > EXCUSED_MILLIS || busy > attempt.pace.busyMillis()
                || idle > IDLE_MILLIS * attempt.pace.patience()
                || wall > WALL_MILLIS * attempt.pace.patience()) {
            stopping = true;
            busy = 0;
            idle = 0;
            wall = 0;
        }
        if (stopping) {
            attempt.interrupt(period);
        }
    }

    private void account() {
        long now = System.nanoTime();
        long elapsed = TimeUnit.NANOSECONDS.toMillis(now - lastPoll);
        lastPoll = now;
        long processorTime = processorMillis();
        long used = lastProcessorTime < 0 ? 0 : processorTime - lastProcessorTime;
        lastProcessorTime = processorTime;
        long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        // Some parts of the JDK take a second to load, and a stop in the middle would break them for good.
        boolean loading = loaded != lastLoaded && !stopping;
        lastLoaded = loaded;
        boolean running = attempt.thread.getState() == Thread.State.RUNNABLE || Threads.anyBusy(attempt);
        idle += running ? 0 : Math.min(elapsed, 2 * POLL_MILLIS); // a longer gap is a pause of the whole JVM
        if (attempt.isExcused() && !stopping) {
            excused += elapsed;
        } else {
            busy += loading ? 0 : used;
            wall += elapsed;
        }
    }

    @SuppressWarnings("deprecation") // its successor came in JDK 19
    private long processorMillis() {
        if (threads == null) {
            threads = ManagementFactory.getThreadMXBean();
        }
        return TimeUnit.NANOSECONDS.toMillis(threads.getThreadCpuTime(attempt.thread.getId()));
    }
}
