package lab;

import java.nio.file.Path;
import java.time.*;
import java.util.*;
import java.util.concurrent.ThreadLocalRandom;

/** Above each method is what a test may assert of its result: `?` for nothing, and `...` for a start. */
public class Flaky {
    enum Side { LEFT, RIGHT }

    static final long STARTED = System.currentTimeMillis();
    static final Random DICE = new Random();

    // expect: ? the clock
    static int year() { return LocalDate.now().getYear(); }
    // expect: ? the clock
    static boolean weekend() { return EnumSet.of(DayOfWeek.SUNDAY).contains(LocalDate.now().getDayOfWeek()); }
    // expect: ? the clock
    static int december() { return (Calendar.getInstance().get(Calendar.MONTH) + 1) / 12; }
    // expect: ? the clock
    static long elapsedSeconds() { long start = System.nanoTime(); return (System.nanoTime() - start) / 1_000_000_000; }
    // expect: ? new in each run
    static long startedDay() { return STARTED / 86_400_000; }
    // expect: "Today is "...
    static String today() { return "Today is " + LocalDate.now(); }
    // expect: unstable
    static void expires() { if (LocalDate.now().isAfter(LocalDate.ofEpochDay(STARTED / 86_400_000 + 3000))) throw new IllegalStateException(); }
    // expect: 7
    static int logsTheTime() { System.out.println(new Date()); return 7; }

    // expect: ? random
    static int rarely() { return (int) (Math.random() + 0.0001); }
    // expect: ? random
    static int almostAlways() { return Math.min(1, DICE.nextInt(1_000_000)); }
    // expect: ? random
    static int rarelyInThread() { return (int) (ThreadLocalRandom.current().nextDouble() + 0.0001); }
    // expect: "order_"...
    static String uuid() { return "order_" + UUID.randomUUID(); }
    // expect: 0
    static int seeded() { return new Random(42).nextInt(10); }

    // expect: ? the order
    static String setOf() { return String.join(",", Set.of("read", "write")); }
    // expect: ? the order
    static String mapOf() { return Map.of("a", 1, "b", 2).keySet().iterator().next(); }
    // expect: ?
    static String keyedByIdentity() { Set<Object> keys = new HashSet<>(); for (int i = 0; i < 6; i++) keys.add(new StringBuilder().append(i)); return keys.toString(); }
    interface Pair { void first(); void second(); }
    // expect: ?
    static String firstMethod() { return Pair.class.getDeclaredMethods()[0].getName(); }
    // expect: ?
    static int firstConstructor() { return Random.class.getConstructors()[0].getParameterCount(); }
    interface Many { void alpha(); void beta(); void gamma(); void delta(); void epsilon(); void zeta(); void eta(); }
    // expect: unstable
    static void firstFailure() { if (Many.class.getMethods()[0].getName().equals("delta")) throw new ArithmeticException(); throw new IllegalStateException(); }
    // expect: throws java.lang.IllegalStateException: any (deliberate)
    static void anyFailure() { if (Many.class.getMethods().length > 0) throw new IllegalStateException("any"); }
    // expect: 2
    static int methodCount() { return Pair.class.getMethods().length; }
    // expect: {"read", "write"}
    static Set<String> wholeSet() { return Set.of("read", "write"); }
    // expect: "[a, b]"
    static String keyedByText() { return new HashSet<>(List.of("b", "a")).toString(); }
    // expect: ?
    static int hashOfEnum() { return Side.LEFT.hashCode(); }
    // expect: ? the machine
    static int hashOfJdkEnum() { return DayOfWeek.MONDAY.hashCode(); }

    // expect: "Total: "...
    static String locale() { return String.format("Total: %.1f", 1.5); }
    // expect: "1.5"
    static String fixedLocale() { return String.format(Locale.ROOT, "%.1f", 1.5); }
    // expect: ? the machine
    static int zone() { return Instant.EPOCH.atZone(ZoneId.systemDefault()).getDayOfMonth(); }
    // expect: ? the machine
    static int charset() { return "\u00e9".getBytes().length; }
    // expect: "one %n"
    static String lineEnd() { return String.format("one %n"); }
    // expect: ? the machine
    static String variable() { return System.getenv("LAB_MODE"); }
    // expect: ? the machine
    static boolean onWindows() { return System.getProperty("os.name").startsWith("Windows"); }
    // expect: ? the machine
    static String host() throws Exception { return java.net.InetAddress.getLocalHost().getHostName(); }
    // expect: "in "...
    static String workingFolder() { return "in " + Path.of("").toAbsolutePath(); }
    // expect: "Bad: "...
    static String jdkMessage() { try { return "" + Integer.parseInt("x"); } catch (RuntimeException e) { return "Bad: " + e.getMessage(); } }

    // expect: throws java.lang.IllegalStateException: closed (deliberate)
    static void thrown() { throw new IllegalStateException("closed"); }
    // expect: throws java.lang.NullPointerException: name (deliberate)
    static void required() { Objects.requireNonNull(null, "name"); }
    // expect: throws java.lang.NullPointerException: name (deliberate)
    static void thrownNull() { try { throw new NullPointerException("name"); } finally { DICE.hashCode(); } }
    // expect: throws java.lang.NullPointerException: None
    static int helpful() { String name = null; try { return name.length(); } finally { DICE.hashCode(); } }
    // expect: throws java.lang.NumberFormatException: None
    static int parsed() { return Integer.parseInt("x"); }
    // expect: throws java.lang.IllegalStateException: None (deliberate)
    static int wrapped() { try { return parsed(); } catch (RuntimeException e) { throw new IllegalStateException(e); } }

    // expect: False
    static boolean absentFile() { return new java.io.File("absent.txt").exists(); }
    // expect: unstable
    static boolean projectsFile() { return java.nio.file.Files.exists(Path.of("src/main")); }

    static void clean(String folder) {
        java.io.File[] files = new java.io.File(folder).listFiles();
        if (files != null) Arrays.stream(files).forEach(java.io.File::delete);
    }

    static String coin() { return Math.random() < 0.5 ? "heads" : "tails"; }
    static int folderName(Path folder) { return folder.getFileName().toString().length(); }
}
