package cases;

import java.util.HashSet;
import java.util.Set;

public final class Blocklist {
    private static final Blocklist INSTANCE = new Blocklist();
    private final Set<String> hosts = new HashSet<>();

    private Blocklist() {
    }

    public static Blocklist get() {
        return INSTANCE;
    }

    public String block(String host) {
        return hosts.add(host) ? "blocked" : "known";
    }

    public String status() {
        return hosts.isEmpty() ? "open" : "guarded";
    }

    public int size() {
        return hosts.size();
    }

    public void reset() {
        hosts.clear();
    }
}
