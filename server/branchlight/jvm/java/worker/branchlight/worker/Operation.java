package branchlight.worker;

import java.util.Map;
import java.util.function.Consumer;

/** One kind of request. It is made on first use by its public constructor, and kept. */
public interface Operation {
    /**
     * Answers one request.
     *
     * @param events sends a message ahead of the answer, so that it survives the death of the worker
     */
    Map<String, Object> run(Arguments arguments, Consumer<Map<String, Object>> events) throws Exception;
}
