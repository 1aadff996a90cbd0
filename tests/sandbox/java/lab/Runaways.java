package lab;

import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Runaways {
    static final List<Object> HOARD = new ArrayList<>();
    static int spins;

    // expect: hang
    static void loop() { while (true) { spins++; } }
    // expect: hang
    static void catchesEverything() { while (true) { try { loop(); } catch (Throwable e) { spins = 0; } } }
    // expect: hang
    static void swallowsTheStop() { try { loop(); } catch (Throwable e) { spins = 0; } }
    // expect: hang
    static long wideRecursion() { return fibonacci(90); }
    static long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    // expect: hang
    static void loopInThread() { new Thread(Runaways::loop).start(); }
    // expect: hang
    static long endlessStream() { return java.util.stream.Stream.iterate(0, n -> n + 1).count(); }
    // expect: hang
    static void longSleep() throws Exception { Thread.sleep(60_000); }
    // expect: hang
    static void manySleeps() throws Exception { while (true) { TimeUnit.MILLISECONDS.sleep(10); } }
    // expect: hang
    static synchronized void waits() throws Exception { Runaways.class.wait(); }
    // expect: hang
    static void takes() throws Exception { new LinkedBlockingQueue<>().take(); }
    // expect: hang
    static void joins() { new CompletableFuture<>().join(); }
    // expect: hang
    static void locksItselfOut() { ReadWriteLock lock = new ReentrantReadWriteLock(); lock.readLock().lock(); lock.writeLock().lock(); }
    // expect: hang
    static Object hugePower() { return BigInteger.valueOf(7).pow(100_000_000); }
    // expect: hang
    static boolean backtracks() { return "a".repeat(60).matches("((a*)*)*\\1\\2b"); }
    // expect: exhausted
    static int deepRecursion() { return deepRecursion() + 1; }
    // expect: exhausted
    static Object hugeArray() { return new long[Integer.MAX_VALUE - 8]; }
    // expect: exhausted
    static Object hugeMatrix() { return new int[100_000][100_000]; }
    // expect: exhausted
    static Object hugeList() { return new ArrayList<>(1_000_000_000); }
    // expect: exhausted
    static Object doublingText() { for (StringBuilder text = new StringBuilder("x"); ; ) { text.append(text); } }
    // expect: exhausted
    static Object swallowsOutOfMemory() { try { return hugeArray(); } catch (Throwable e) { return null; } }
    // expect: exhausted
    static void fillsTheHeap() { for (long[] block = new long[4_000_000]; ; ) { HOARD.add(block.clone()); } }
    // expect: returned
    static void shortSleep() throws Exception { Thread.sleep(20); assert HOARD.isEmpty(); }
    // expect: returned
    static int longButFinite() { int sum = 0; for (int i = 0; i < 500_000; i++) { sum += i; } return sum; }

    /** Busy in the JDK, where nothing is counted and no interrupt is heard. */
    static boolean unstoppable() { return Collections.disjoint(new LinkedList<>(Collections.nCopies(500_000, 1)), new LinkedList<>(Collections.nCopies(500_000, 2))); }

    static void crashes() throws Exception {
        java.lang.reflect.Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        field.setAccessible(true);
        field.getType().getMethod("putAddress", long.class, long.class).invoke(field.get(null), 0L, 0L);
    }

    static boolean stall;

    static class Table {
        static final int SIZE = size();

        static int size() { while (stall) { spins++; } return 3; }
    }

    static int table(boolean stalling) { stall = stalling; return Table.SIZE; }
}
