package faults;

import java.util.Locale;

public final class Usernames {
    private Usernames() {}

    /**
     * Produce the form under which a user name is stored: trimmed, and in lower case.
     * @param name the name as entered (must not be {@code null} or blank)
     * @return the canonical name (never empty)
     * @throws IllegalArgumentException in case of a {@code null} or blank name
     */
    public static String canonical(String name) {
        if (name == null || name.trim().isEmpty()) {
            throw new IllegalArgumentException("A user name is required");
        }
        return name.trim().toLowerCase(Locale.ROOT);
    }
}
