package branchlight.worker.sandbox;

import branchlight.worker.Arguments;
import branchlight.worker.Main;
import branchlight.worker.Operation;
import branchlight.worker.guard.Guard;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/** Turns the guard on, if it is not, and takes a new set of classes. */
public final class Start implements Operation {
    private boolean guarded;

    @Override
    public Map<String, Object> run(Arguments request, Consumer<Map<String, Object>> events) throws Exception {
        if (!guarded) {
            try {
                Guard.install(Path.of(request.string("scratch")), Main.lifeline());
            } catch (ClassNotFoundException e) {
                return Map.of("unguarded", e.getMessage());
            }
            guarded = true;
        }
        Session.open(request);
        return Map.of();
    }
}
