package branchlight.worker.guard;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Stops the use of the network and of other processes, the end of the JVM, and lasting changes to it. */
final class WorldRules {
    private WorldRules() {}

    static void addTo(JdkPatches jdk) {
        network(jdk);
        jdk.onEntry("java/lang/ProcessImpl start", call -> {
            throw Guard.refuse("process", "starts " + Scratch.describe(((String[]) call[1])[0]));
        });
        refuse(jdk, "java/lang/ProcessHandleImpl destroyProcess", "process", "ends another process");
        refuse(jdk, "sun/tools/attach/HotSpotVirtualMachine <init>", "process", "attaches to a JVM")
                .optional();
        jdk.onEntry("java/lang/Runtime exit", call -> {
            throw Guard.refuse("exit", "calls System.exit(" + call[1] + ")");
        });
        jdk.onEntry("java/lang/Runtime halt", call -> {
            throw Guard.refuse("exit", "calls Runtime.halt(" + call[1] + ")");
        });
        refuse(jdk, "sun/misc/Signal raise", "exit", "raises a signal").optional();
        jdk.onEntry("java/lang/Runtime load0 loadLibrary0", call -> {
            if (!Guard.isJdk((Class<?>) call[1])) { // no hook sees what native code does
                throw Guard.refuse("other", "loads the native library " + Scratch.describe((String) call[2]));
            }
        });
        jvmState(jdk);
    }

    /** On Windows a pipe, and so a selector, is a pair of sockets that are connected to each other. */
    static boolean isOpeningPipe() {
        return Callers.any(name -> name.startsWith("sun.nio.ch.PipeImpl"));
    }

    private static void refuseSocket(String detail) {
        if (!isOpeningPipe()) {
            throw Guard.refuse("network", detail);
        }
    }

    private static void network(JdkPatches jdk) {
        Consumer<Object[]> connect = call -> refuseSocket("connects to " + address(call));
        jdk.onEntry("sun/nio/ch/Net connect", connect);
        jdk.onEntry("sun/nio/ch/UnixDomainSockets connect", connect).optional();
        // A datagram socket is bound before it sends or connects.
        Consumer<Object[]> bind = call -> refuseSocket("opens a socket");
        jdk.onEntry("sun/nio/ch/Net bind", bind);
        jdk.onEntry("sun/nio/ch/UnixDomainSockets bind", bind).optional();
        refuse(jdk, "java/net/AbstractPlain*SocketImpl create", "network", "opens a socket").optional();
        refuse(jdk, "sun/nio/ch/sctp/SctpNet socket", "network", "opens a socket").optional();
        jdk.onEntry("java/net/InetAddress getAllByName0", call -> {
            String host = call[1] == null ? "a host" : "the host " + call[1];
            throw Guard.refuse("network", "looks up " + host);
        });
        refuse(jdk, "java/net/InetAddress getHostFromNameService", "network", "looks up a host's name");
        refuse(jdk, "java/net/InetAddress isReachable", "network", "pings a host");
        // Logging libraries ask as they start. For this name, the JDK answers without a look-up.
        jdk.onUse("java/net/InetAddress getLocalHost", "getLocalHostName",
                jdk.always((name, none) -> "localhost"));
    }

    /** What {@link JvmState} could not put back. */
    private static void jvmState(JdkPatches jdk) {
        jdk.onEntry("java/lang/Runtime addShutdownHook", call -> {
            // An initialiser or a library adds its hook only once. The sandbox halts, so none runs here.
            Attempt attempt = Attempt.ofThisThread();
            StackTraceElement[] caller = Arrays.stream(new Throwable().getStackTrace())
                    .dropWhile(frame -> !frame.getMethodName().equals("addShutdownHook"))
                    .limit(2)
                    .toArray(StackTraceElement[]::new);
            if (Guard.site(caller) == null) {
                return;
            }
            if (attempt == null || !attempt.isInitialising()) {
                throw Guard.refuse("other", "adds a shutdown hook");
            }
            DeferredWork.defer((Thread) call[1], () -> false);
        });
        refuse(jdk, "java/lang/System setSecurityManager", "other", "sets a security manager").optional();
        refuse(jdk, "sun/misc/Signal handle", "other", "sets a signal handler").optional();
        String settings = "changes the JVM's network settings";
        refuse(jdk, "java/net/URL setURLStreamHandlerFactory", "other", settings).optional();
        for (String type : List.of("ProxySelector", "Authenticator", "CookieHandler", "ResponseCache")) {
            refuse(jdk, "java/net/" + type + " setDefault", "other", settings).optional();
        }
        jdk.onEntry("java/security/Security insertProviderAt removeProvider setProperty", call -> {
            Attempt attempt = Attempt.ofThisThread();
            if (attempt == null || !attempt.isInitialising()) {
                throw Guard.refuse("other", "changes the JVM's security settings");
            }
        }).optional();
    }

    private static JdkPatches.Rule refuse(JdkPatches jdk, String place, String kind, String detail) {
        return jdk.onEntry(place, call -> {
            throw Guard.refuse(kind, detail);
        });
    }

    private static String address(Object[] call) {
        Object last = call[call.length - 1];
        if (last instanceof InetSocketAddress socket) {
            return socket.getHostString() + ":" + socket.getPort();
        }
        if (call[call.length - 2] instanceof InetAddress host) {
            return host.getHostAddress() + ":" + last;
        }
        return Scratch.describe(last.toString());
    }
}
