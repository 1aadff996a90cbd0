package cases;

import org.springframework.beans.factory.annotation.Autowired;

public class ScopeCounter {
    public interface Scopes {
        int count(String prefix);
    }

    public interface Limits {
        int most();
    }

    @Autowired private Scopes scopes;
    @Autowired private Limits limits;

    public ScopeCounter() {
    }

    public ScopeCounter(Scopes scopes, Limits limits) {
        this.scopes = scopes;
        this.limits = limits;
    }

    public String describe(String prefix) {
        return scopes.count(prefix) > limits.most() ? "many" : "few";
    }
}
