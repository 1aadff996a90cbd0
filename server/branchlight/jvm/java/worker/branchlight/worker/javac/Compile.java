package branchlight.worker.javac;

import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import com.sun.source.tree.CompilationUnitTree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Compiles into {@code output}. Answers with {@code errors}, the {@code classes} of each source and, if
 * {@code outlines} is set, each source's {@link Outline}; or with {@code refused}, if javac would not start.
 */
public final class Compile implements Operation {
    @Override
    public Map<String, Object> run(Arguments arguments, Consumer<Map<String, Object>> events)
            throws IOException {
        Javac javac;
        try {
            javac = new Javac(arguments);
        } catch (IllegalArgumentException refusal) {
            return Map.of("refused", String.valueOf(refusal.getMessage()));
        }
        Map<String, Object> outlines = new HashMap<>();
        try {
            List<CompilationUnitTree> units = javac.analyze();
            if (javac.errors().isEmpty() && arguments.flag("outlines")) {
                Outline outline = new Outline(javac.task(), !arguments.list("processors").isEmpty());
                units.forEach(unit -> outlines.put(javac.pathOf(unit.getSourceFile()), outline.of(unit)));
            }
            // After an error this writes nothing, but it still releases what javac opened.
            javac.task().generate();
        } catch (RuntimeException crash) {
            // javac may trip over code that it has already found fault with; the errors are what matters.
            if (javac.errors().isEmpty()) {
                return Map.of("refused", rootCause(crash).toString());
            }
        }
        Map<String, List<String>> classes = new HashMap<>();
        javac.written().forEach((name, source) -> {
            if (javac.pathOf(source) != null) {
                classes.computeIfAbsent(javac.pathOf(source), path -> new ArrayList<>()).add(name);
            }
        });
        return Map.of("errors", javac.errors(), "classes", classes, "outlines", outlines);
    }

    private static Throwable rootCause(Throwable thrown) {
        return thrown.getCause() == null ? thrown : rootCause(thrown.getCause());
    }
}
