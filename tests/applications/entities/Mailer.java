package entities;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** In a test, `send` may not write its spool, and `sender` has nobody to name. */
public final class Mailer {
    private static String sender;

    private Mailer() {
    }

    public static int send(String address) {
        try {
            Files.writeString(Path.of("spool.txt"), address);
            return 250;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String sender() {
        return sender.trim();
    }

    public static String domain(String address) {
        return address.substring(address.indexOf('@'));
    }
}
