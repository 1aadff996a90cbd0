package branchlight.worker.javac;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How to rewrite one expression or statement, and the mutants that it then holds. mutants.py reads this. */
final class MutantSite {
    private final Map<String, Object> json = new HashMap<>();
    private final List<Object> cuts = new ArrayList<>();
    private final List<Map<String, Object>> mutants = new ArrayList<>();
    private final int firstId;
    private List<Integer> shown;

    /** Each {@code #} in the two texts stands for the id of the site's first mutant. */
    MutantSite(int firstId, int start, int end, String before, String after) {
        this.firstId = firstId;
        shown = List.of(start, end);
        String id = String.valueOf(firstId);
        json.putAll(Map.of("span", shown, "before", before.replace("#", id), "after", after.replace("#", id),
                "cuts", cuts, "mutants", mutants));
    }

    /** Replaces a token. */
    MutantSite cut(int start, int length, String text) {
        cuts.add(List.of(start, start + length, text));
        return this;
    }

    /** The code that people are shown, if that is not the code that is rewritten. */
    MutantSite showing(int start, int end) {
        shown = List.of(start, end);
        return this;
    }

    /** Adds the next mutant, which acts as if the text from start to end were the replacement. */
    MutantSite mutant(String kind, int start, int end, String replacement) {
        mutants.add(new HashMap<>(Map.of("id", nextId(), "kind", kind, "span", shown,
                "changed", List.of(start, end), "replacement", replacement)));
        return this;
    }

    /** Says more of the latest mutant. Null says nothing. */
    MutantSite with(String name, Object value) {
        mutants.get(mutants.size() - 1).put(name, value);
        return this;
    }

    int nextId() {
        return firstId + mutants.size();
    }

    Map<String, Object> json() {
        return json;
    }
}
