package benchmark;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Writes each test's result, and what JaCoCo saw during it, into the folder that "recorder.folder" names. */
public final class Recorder implements TestExecutionListener {
    private final boolean measures = Boolean.getBoolean("recorder.measures");
    private final List<String> results = new ArrayList<>();
    private final Map<String, ByteArrayOutputStream> coverage = new HashMap<>();

    @Override
    public void executionStarted(TestIdentifier test) {
        collect(name(test).replaceFirst("#.*", "#")); // what came before a test is its class's set-up
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        collect(name(test));
        if (test.isTest() || result.getStatus() == TestExecutionResult.Status.FAILED) {
            results.add(name(test) + "\t" + result.getStatus());
        }
    }

    /** Only now, since a peer's tests forbid writing while they run. */
    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
        Path folder = Paths.get(System.getProperty("recorder.folder"));
        try {
            Files.createDirectories(folder);
            StandardOpenOption[] append = {StandardOpenOption.CREATE, StandardOpenOption.APPEND};
            Files.write(folder.resolve("results.tsv"), results, StandardCharsets.UTF_8, append);
            for (Map.Entry<String, ByteArrayOutputStream> data : coverage.entrySet()) {
                Path file = Files.createTempFile(folder, "", ".exec"); // a test's name may be too long
                Files.write(file, data.getValue().toByteArray());
                String row = data.getKey() + "\t" + file.getFileName() + "\n";
                Files.write(folder.resolve("coverage.tsv"), row.getBytes(StandardCharsets.UTF_8), append);
            }
            results.clear();
            coverage.clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void collect(String name) {
        if (!measures) {
            return;
        }
        try {
            Object agent = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
            byte[] data = (byte[]) Class.forName("org.jacoco.agent.rt.IAgent")
                    .getMethod("getExecutionData", boolean.class)
                    .invoke(agent, true);
            coverage.computeIfAbsent(name, key -> new ByteArrayOutputStream()).write(data, 0, data.length);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String name(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        if (source instanceof MethodSource) {
            return ((MethodSource) source).getClassName() + "#" + ((MethodSource) source).getMethodName();
        }
        // JUnit 4 reports a class that it cannot start as a test without a method, "initializationError".
        String method = test.isTest() ? test.getDisplayName() : "";
        return source instanceof ClassSource ? ((ClassSource) source).getClassName() + "#" + method : "#";
    }
}
