import branchlight.runtime.P;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;

/** Calls a class's run(): as it was written, with probes, and with every probe watched. */
public class Driver {
    public static void main(String[] arguments) throws Exception {
        String name = arguments[0];
        int count = Integer.parseInt(arguments[3]);
        System.out.println(run(arguments[1], name));
        P.reset(count);
        System.out.println(run(arguments[2], name));
        System.out.println(Arrays.toString(P.drain().stream().toArray()));

        BitSet all = new BitSet();
        all.set(0, count);
        P.measure(all);
        P.trace(1000);
        System.out.println(run(arguments[2], name));
        System.out.println(Arrays.toString(P.traced()));
        for (P.Miss miss : P.misses()) {
            String sides = shown(miss.left()) + " " + shown(miss.right());
            System.out.println(miss.id() + " " + miss.distance() + " " + sides);
        }
    }

    private static Object run(String classes, String name) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of(classes).toUri().toURL()}, null)) {
            return loader.loadClass(name).getMethod("run").invoke(null);
        }
    }

    private static String shown(Object side) {
        String quote = side instanceof String ? "\"" : side instanceof Character ? "'" : "";
        return (quote + side + quote).replaceAll("[^ -~]", "?");
    }
}
