package cases;

import entities.Account;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.springframework.cache.CacheManager;

public class SignUpService {
    public interface Accounts {
        Optional<Account> findByKey(String key);

        Account load(UUID id);

        <T> T remembered(String name);

        void store(String login, String city);
    }

    private final Accounts accounts;
    private final CacheManager caches;

    public SignUpService(Accounts accounts, CacheManager caches) {
        this.accounts = accounts;
        this.caches = caches;
    }

    public Optional<Account> activate(String key) {
        return accounts.findByKey(key)
                .filter(Account::isInvited)
                .map(account -> {
                    account.setActive(true);
                    Objects.requireNonNull(caches.getCache("accounts")).evict(account.getLogin().trim());
                    return account;
                });
    }

    public void rename(String login, String city) {
        if (city != null) {
            accounts.store(login, city);
        }
        Objects.requireNonNull(caches.getCache("accounts")).clear();
    }

    public String greeting() {
        Account account = accounts.remembered("visitor");
        return account.isInvited() ? "welcome" : "hello";
    }

    public void claim(String key) {
        accounts.findByKey(key).ifPresent(account -> {
            if (account.isActive()) {
                throw new IllegalStateException("taken");
            }
        });
        Objects.requireNonNull(caches.getCache("keys")).evict(key);
    }

    public void register(Form form) {
        accounts.store(form.getLogin(), form.getCity());
    }

    public String offer(String reference) {
        Account account;
        try {
            account = accounts.load(UUID.fromString(reference));
        } catch (IllegalArgumentException e) {
            return "unknown";
        }
        if (account.isSponsored()) {
            return "free";
        }
        return account.getPlan().equals(Account.Plan.TEAM) ? "per seat" : "flat";
    }

    public static class Form {
        private String login;
        private String city;

        public Form() {
        }

        public Form(String login, String city) {
            this.login = login;
            this.city = city;
        }

        public String getLogin() {
            return login;
        }

        public String getCity() {
            return city;
        }
    }
}
