package lab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormatSymbols;

public class Forks {
    private static int refusals;

    public static int fee(int age) {
        int unused = age > 100 ? 1 : 2;
        return age < 18 ? 2 : 4;
    }

    public static String purge(String file, boolean dryRun) throws IOException {
        if (dryRun) {
            return "kept";
        }
        Files.delete(Path.of(file));
        return "deleted";
    }

    public static int countDown(int left) {
        while (true) {
            if (left-- == 0) {
                return left;
            }
        }
    }

    public static int admit(boolean open) {
        if (!open) {
            refusals++;
        }
        return refusals;
    }

    public static Price price() {
        return new Price();
    }

    public static class Price {
        public char getSeparator() {
            return Symbols.SEPARATOR;
        }
    }

    static class Symbols {
        static final char SEPARATOR = new DecimalFormatSymbols().getDecimalSeparator();
    }
}
