import branchlight.worker.Json;
import java.io.BufferedReader;
import java.io.InputStreamReader;

/** Reads each line as the worker does, and writes it back as the worker does. */
public final class Echo {
    private Echo() {}

    public static void main(String[] arguments) {
        new BufferedReader(new InputStreamReader(System.in))
                .lines()
                .forEach(line -> System.out.println(Json.write(Json.parse(line))));
    }
}
