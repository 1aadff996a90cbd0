package branchlight.worker;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Answers requests, one at a time, until the server goes away. */
public final class Main {
    private static Main worker;
    private static Thread watcher;

    private final Map<String, Operation> operations = new HashMap<>();
    private final BufferedReader requests;
    private final OutputStream replies;

    private Main(BufferedReader requests, OutputStream replies) {
        this.requests = requests;
        this.replies = replies;
    }

    /** The thread that halts the JVM when the server goes away. */
    public static Thread lifeline() {
        return watcher;
    }

    /** Puts a question to the server in the middle of a request, and waits for the answer. */
    public static Arguments ask(Map<String, Object> question) throws IOException {
        worker.send("question", question);
        return new Arguments((Map<?, ?>) Json.parse(worker.requests.readLine()));
    }

    public static void main(String[] args) throws IOException {
        InputStream lifeline = System.in;
        String[] greeting = reader(lifeline).readLine().split(" ");
        haltWhenClosed(lifeline);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));

        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
            socket.connect(new InetSocketAddress(loopback, Integer.parseInt(greeting[0])));
            socket.setTcpNoDelay(true);
            socket.getOutputStream().write(greeting[1].getBytes(StandardCharsets.US_ASCII));
            BufferedReader requests = reader(socket.getInputStream());
            worker = new Main(requests, socket.getOutputStream());
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
                worker.answer(new Arguments((Map<?, ?>) Json.parse(line)));
            }
        } finally {
            halt();
        }
    }

    private void answer(Arguments request) {
        try {
            Operation operation = operation(request.string("operation"));
            send("result", operation.run(request.object("arguments"), event -> send("event", event)));
        } catch (Exception | LinkageError | StackOverflowError | AssertionError fault) {
            StringWriter trace = new StringWriter();
            fault.printStackTrace(new PrintWriter(trace));
            send("fault", trace.toString());
        }
    }

    private Operation operation(String name) throws ReflectiveOperationException {
        if (!operations.containsKey(name)) {
            Class<?> type = Class.forName("branchlight.worker." + name);
            operations.put(name, (Operation) type.getConstructor().newInstance());
        }
        return operations.get(name);
    }

    private synchronized void send(String kind, Object body) {
        try {
            replies.write((Json.write(Map.of(kind, body)) + "\n").getBytes(StandardCharsets.US_ASCII));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static BufferedReader reader(InputStream stream) {
        return new BufferedReader(new InputStreamReader(stream, StandardCharsets.US_ASCII), 1 << 16);
    }

    private static void haltWhenClosed(InputStream lifeline) {
        watcher = new Thread(() -> {
            try {
                lifeline.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                // A broken pipe means the same as a closed one.
            } finally {
                halt();
            }
        }, "branchlight-lifeline");
        watcher.setDaemon(true);
        watcher.start();
    }

    private static void halt() {
        try {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
