package faults;

import java.util.Locale;

public final class Switches {
    private Switches() {}

    /**
     * Reads a switch from a configuration file, ignoring case.
     *
     * <pre>
     *   Switches.toBoolean(null)    = null
     *   Switches.toBoolean("true")  = Boolean.TRUE
     *   Switches.toBoolean("ON")    = Boolean.TRUE
     *   Switches.toBoolean("no")    = Boolean.FALSE
     *   Switches.toBoolean("oFf")   = Boolean.FALSE
     *   Switches.toBoolean("blue")  = null
     * </pre>
     */
    public static Boolean toBoolean(String text) {
        if (text == null) {
            return null;
        }
        String word = text.toLowerCase(Locale.ROOT);
        if (word.equals("yes") || word.equals("on") || word.equals("true")) {
            return Boolean.TRUE;
        }
        if (word.equals("no") || word.equals("off") || word.equals("false")) {
            return Boolean.FALSE;
        }
        return null;
    }
}
