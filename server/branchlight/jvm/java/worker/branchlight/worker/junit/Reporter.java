package branchlight.worker.junit;

import branchlight.runtime.P;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Listens to JUnit, and sends {@code started}, {@code finished} and {@code stopped} events with their hits.
 *
 * <p>What runs before a container's first test or after its last is the container's. What runs between two
 * tests is the second one's, because JUnit builds a test's instance before it says that the test has started.
 */
final class Reporter {
    private static final String IDENTIFIER = "launcher.TestIdentifier";
    private static final String RESULT = "engine.TestExecutionResult";
    private static final String METHOD_SOURCE = "engine.support.descriptor.MethodSource";
    private static final String CLASS_SOURCE = "engine.support.descriptor.ClassSource";
    private static final int LONGEST_CHAIN = 20;
    private static final int LONGEST_MESSAGE = 2000;

    private final Calls junit;
    private final ProjectLoader project;
    private final Consumer<Map<String, Object>> events;
    private final Deque<Node> running = new ArrayDeque<>();
    private final Set<String> dynamic = new HashSet<>();
    private boolean stopped;
    private volatile boolean memoryRanOut;
    private volatile long lastSignOfLife = System.nanoTime();
    private volatile boolean begun;

    /** A test or a container. Its anchor is the nearest one that discovery knows, and so can leave out. */
    private static final class Node {
        final BitSet hits = new BitSet();
        String id = "";
        String anchor;
        String className;
        String method;
        boolean test;
        boolean hadChild;
    }

    Reporter(Calls junit, ProjectLoader project, Consumer<Map<String, Object>> events) {
        this.junit = junit;
        this.project = project;
        this.events = events;
    }

    long silentMillis() {
        return (System.nanoTime() - lastSignOfLife) / 1_000_000;
    }

    boolean hasBegun() {
        return begun;
    }

    boolean memoryRanOut() {
        return memoryRanOut;
    }

    /** The body of a TestExecutionListener. */
    Object hear(String event, Object[] arguments) {
        switch (event) {
            case "dynamicTestRegistered" -> dynamic.add(idOf(arguments[0]));
            case "executionStarted" -> started(node(arguments[0]));
            case "executionSkipped" -> send(node(arguments[0]), "finished", outcome("skipped", ""));
            case "executionFinished" -> finished(idOf(arguments[0]), arguments[1]);
            default -> {}
        }
        return null;
    }

    /** Says that the selector with this index comes next, for an operation that wraps RunTests. */
    synchronized void announce(int selector) {
        events.accept(Map.of("kind", "selector", "index", selector));
    }

    /** Reports a selector that JUnit could not get as far as running. */
    void unusable(String className, String method, Throwable cause) {
        Node node = new Node();
        node.className = className;
        node.method = method;
        send(node, "finished", outcome("failed", describe(rootOf(cause))));
    }

    /** JUnit, itself short of memory, may wrap an OutOfMemoryError in anything. */
    static Throwable rootOf(Throwable thrown) {
        Throwable root = thrown;
        for (int depth = 0; root.getCause() != null && depth < LONGEST_CHAIN; depth++) {
            root = root.getCause();
        }
        return root;
    }

    /** Reports that the run cannot go on. Nothing is sent after this. */
    synchronized void stop(String status, String message) {
        Node node = new Node();
        running.forEach(open -> node.hits.or(open.hits));
        node.hits.or(P.drain());
        Map<String, Object> event = outcome(status, message);
        event.putAll(Map.of("kind", "stopped", "hits", hex(node.hits), "touched", project.newlyTouched()));
        if (!stopped) {
            stopped = true;
            events.accept(event);
        }
    }

    private synchronized void started(Node node) {
        Node parent = running.peek();
        boolean setUp = parent != null && parent.className != null && !parent.hadChild;
        (setUp ? parent : node).hits.or(P.drain());
        if (parent != null) {
            parent.hadChild = true;
        }
        if (node.className != null) {
            begun = true;
            if (parent != null && parent.className == null) {
                node.hits.or(parent.hits); // what discovery ran, such as JUnit 4's @Parameters
                parent.hits.clear();
            }
        }
        running.push(node);
        send(node, "started", new HashMap<>());
    }

    private void finished(String id, Object result) {
        Optional<?> failure = (Optional<?>) junit.call(RESULT, result, "getThrowable");
        Throwable thrown = (Throwable) failure.orElse(null);
        String status = switch (junit.call(RESULT, result, "getStatus").toString()) {
            case "SUCCESSFUL" -> "passed";
            case "ABORTED" -> "skipped";
            default -> thrown != null && rootOf(thrown) instanceof OutOfMemoryError ? "memory" : "failed";
        };
        memoryRanOut |= status.equals("memory");
        String message = thrown == null ? "" : describe(status.equals("memory") ? rootOf(thrown) : thrown);
        Map<String, Object> event = outcome(status, message);
        synchronized (this) {
            Node node = running.stream().filter(open -> open.id.equals(id)).findFirst().orElseGet(Node::new);
            while (running.contains(node) && running.peek() != node) {
                // What is thrown inside JUnit's own code skips the ending of the test that was running.
                send(running.pop(), "finished", outcome("failed", message));
            }
            running.remove(node);
            node.hits.or(P.drain());
            event.put("hits", hex(node.hits));
            event.put("line", thrown == null ? null : lineOf(node, thrown));
            send(node, "finished", event);
        }
    }

    private synchronized void send(Node node, String kind, Map<String, Object> event) {
        lastSignOfLife = System.nanoTime();
        if (!stopped) {
            event.putAll(Map.of("kind", kind, "id", node.id, "test", node.test));
            event.put("touched", project.newlyTouched());
            event.put("anchor", node.anchor);
            event.put("class", node.className);
            event.put("method", node.method);
            events.accept(event);
        }
    }

    private synchronized Node node(Object identifier) {
        Node node = new Node();
        Node parent = running.isEmpty() ? new Node() : running.peek();
        node.id = idOf(identifier);
        node.anchor = dynamic.contains(node.id) ? parent.anchor : node.id;
        node.test = (Boolean) junit.call(IDENTIFIER, identifier, "isTest");
        node.className = parent.className;
        node.method = parent.method;
        Object source = ((Optional<?>) junit.call(IDENTIFIER, identifier, "getSource")).orElse(null);
        if (junit.type(METHOD_SOURCE).isInstance(source)) {
            node.className = (String) junit.call(METHOD_SOURCE, source, "getClassName");
            node.method = (String) junit.call(METHOD_SOURCE, source, "getMethodName");
        } else if (junit.type(CLASS_SOURCE).isInstance(source)) {
            node.className = (String) junit.call(CLASS_SOURCE, source, "getClassName");
        }
        if (node.test && node.method == null) {
            node.method = (String) junit.call(IDENTIFIER, identifier, "getDisplayName");
        }
        return node;
    }

    private String idOf(Object identifier) {
        return (String) junit.call(IDENTIFIER, identifier, "getUniqueId");
    }

    private static Integer lineOf(Node node, Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace())
                .filter(frame -> frame.getClassName().equals(node.className))
                .filter(frame -> frame.getMethodName().equals(node.method))
                .map(StackTraceElement::getLineNumber)
                .findFirst()
                .orElse(null);
    }

    private static String describe(Throwable thrown) {
        String text = thrown.getClass().getSimpleName();
        try {
            String message = thrown.getMessage();
            if (message != null) {
                text = thrown instanceof AssertionError ? message : text + ": " + message;
            } else if (thrown.getCause() != null) {
                text += ": " + thrown.getCause();
            }
        } catch (RuntimeException | StackOverflowError e) {
            // The user's getMessage failed, and the name must do.
        }
        return text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
    }

    private static Map<String, Object> outcome(String status, String message) {
        return new HashMap<>(Map.of("status", status, "message", message));
    }

    private static String hex(BitSet bits) {
        long[] words = bits.toLongArray();
        StringBuilder out = new StringBuilder("0");
        for (int i = words.length - 1; i >= 0; i--) {
            out.append(HexFormat.of().toHexDigits(words[i]));
        }
        return out.toString();
    }
}
