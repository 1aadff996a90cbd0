package branchlight.worker.javac;

import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import com.sun.source.tree.CompilationUnitTree;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** What the probes need to know from javac. Answers with {@link FactScanner}'s lists, by source path. */
public final class Facts implements Operation {
    @Override
    public Map<String, Object> run(Arguments arguments, Consumer<Map<String, Object>> events)
            throws IOException {
        Javac javac = new Javac(arguments);
        Map<String, Object> files = new HashMap<>();
        for (CompilationUnitTree unit : javac.analyze()) {
            files.put(javac.pathOf(unit.getSourceFile()), new FactScanner(javac.task(), unit).facts());
        }
        return files;
    }
}
