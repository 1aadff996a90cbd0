package branchlight.worker.javac;

import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import com.sun.source.tree.CompilationUnitTree;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/** Finds the mutants of one source. Answers with {@link MutantScanner}'s {@code sites}. */
public final class Mutate implements Operation {
    @Override
    public Map<String, Object> run(Arguments arguments, Consumer<Map<String, Object>> events)
            throws IOException {
        Javac javac = new Javac(arguments);
        CompilationUnitTree unit = javac.analyze().get(0);
        return Map.of("sites", new MutantScanner(new TypedSource(javac.task(), unit)).sites());
    }
}
