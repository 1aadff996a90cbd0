package branchlight.worker.sandbox;

import branchlight.worker.guard.Agent;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.jar.JarFile;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The project's own Mockito. It is slow to start, so all copies share one copy, which has no step limit. */
final class Mocks {
    private static final String INSTALLER = "net.bytebuddy.agent.Installer";
    private static final Map<Class<?>, Supplier<Object>> EMPTY = new HashMap<>();

    private static boolean agentLoaded;

    final URLClassLoader loader;
    private final List<Path> jars;

    static {
        empty(0, Integer.class);
        empty(0L, Long.class);
        empty((short) 0, Short.class);
        empty((byte) 0, Byte.class);
        empty('\0', Character.class);
        empty(0f, Float.class);
        empty(0d, Double.class);
        empty(false, Boolean.class);
        empty(Optional.empty(), Optional.class);
        empty(OptionalInt.empty(), OptionalInt.class);
        empty(OptionalLong.empty(), OptionalLong.class);
        empty(OptionalDouble.empty(), OptionalDouble.class);
        empty(Duration.ZERO, Duration.class);
        fresh(LinkedList::new, Collection.class, List.class, LinkedList.class);
        fresh(ArrayList::new, Iterable.class, ArrayList.class);
        fresh(HashSet::new, Set.class, HashSet.class);
        fresh(TreeSet::new, SortedSet.class, TreeSet.class);
        fresh(LinkedHashSet::new, LinkedHashSet.class);
        fresh(HashMap::new, Map.class, HashMap.class);
        fresh(TreeMap::new, SortedMap.class, TreeMap.class);
        fresh(LinkedHashMap::new, LinkedHashMap.class);
        fresh(Stream::empty, Stream.class);
        fresh(IntStream::empty, IntStream.class);
        fresh(LongStream::empty, LongStream.class);
        fresh(DoubleStream::empty, DoubleStream.class);
    }

    private Mocks(List<Path> jars) throws IOException {
        this.jars = jars;
        loader = new URLClassLoader(ClassStore.urls(jars), ClassLoader.getPlatformClassLoader()) {
            /** Or the mock of a library's abstract class would extend a twin of the copy's class. */
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (!owns(name)) {
                    throw new ClassNotFoundException(name);
                }
                return super.findClass(name);
            }
        };
    }

    static Mocks of(List<Path> jars, Mocks previous) throws IOException, ReflectiveOperationException {
        if (previous != null && previous.jars.equals(jars)) {
            return previous;
        }
        for (Path jar : jars) {
            if (!agentLoaded && jar.getFileName().toString().startsWith("byte-buddy-agent")) {
                loadAgent(jar);
            }
        }
        return new Mocks(jars);
    }

    static boolean owns(String className) {
        return className.startsWith("org.mockito.") || className.startsWith("net.bytebuddy.")
                || className.startsWith("org.objenesis.");
    }

    /** A mock is equal only to itself, whatever its class says. */
    static boolean isIdentity(Method method) {
        return method.getName().equals("hashCode") && method.getParameterCount() == 0
                || method.getName().equals("equals")
                        && Arrays.equals(method.getParameterTypes(), new Class<?>[] {Object.class});
    }

    /** What Mockito's mocks return when they were told nothing. */
    static Object defaultAnswer(Object mock, Method method, Object[] arguments) {
        if (method.getName().equals("toString") && arguments.length == 0) {
            String type = method.getDeclaringClass().getSimpleName();
            return "Mock for " + type + ", hashCode: " + mock.hashCode();
        }
        if (method.getName().equals("compareTo") && mock instanceof Comparable && arguments.length == 1) {
            return mock == arguments[0] ? 0 : 1;
        }
        Supplier<Object> empty = EMPTY.get(method.getReturnType());
        return empty == null ? Stubs.zero(method.getReturnType()) : empty.get();
    }

    /** A real mock, which takes all its answers from the handler. */
    Object mock(Class<?> type, InvocationHandler handler) throws ReflectiveOperationException {
        return create("mock", type, handler);
    }

    /** The same for a class's static methods, on this thread and until it is closed. */
    AutoCloseable mockStatic(Class<?> type, InvocationHandler handler) throws ReflectiveOperationException {
        return (AutoCloseable) create("mockStatic", type, handler);
    }

    private Object create(String factory, Class<?> type, InvocationHandler handler)
            throws ReflectiveOperationException {
        Class<?> mockito = loader.loadClass("org.mockito.Mockito");
        Class<?> answerType = loader.loadClass("org.mockito.stubbing.Answer");
        Class<?> settingsType = loader.loadClass("org.mockito.MockSettings");
        Class<?> invocation = loader.loadClass("org.mockito.invocation.InvocationOnMock");
        Method getMock = invocation.getMethod("getMock");
        Method getMethod = invocation.getMethod("getMethod");
        Method getArguments =
                loader.loadClass("org.mockito.invocation.Invocation").getMethod("getRawArguments");
        Class<?>[] interfaces = {answerType};
        Object answer = Proxy.newProxyInstance(loader, interfaces, (proxy, method, given) -> {
            if (method.getDeclaringClass() == Object.class) {
                return method.invoke(handler, given);
            }
            Object call = given[0];
            Object[] arguments = (Object[]) getArguments.invoke(call);
            return handler.invoke(getMock.invoke(call), (Method) getMethod.invoke(call), arguments);
        });
        Object settings = mockito.getMethod("withSettings").invoke(null);
        settingsType.getMethod("stubOnly").invoke(settings);
        settingsType.getMethod("defaultAnswer", answerType).invoke(settings, answer);
        return mockito.getMethod(factory, Class.class, settingsType).invoke(null, type, settings);
    }

    /** Mockito would start a process to attach its agent, unless it finds the agent loaded. */
    private static void loadAgent(Path jar) throws IOException, ReflectiveOperationException {
        if (!jar.toFile().isFile()) {
            return;
        }
        try (JarFile file = new JarFile(jar.toFile())) {
            Agent.instrumentation().appendToSystemClassLoaderSearch(file);
        }
        Class.forName(INSTALLER)
                .getMethod("premain", String.class, Instrumentation.class)
                .invoke(null, "", Agent.instrumentation());
        agentLoaded = true;
    }

    private static void empty(Object value, Class<?> type) {
        fresh(() -> value, type);
    }

    private static void fresh(Supplier<Object> maker, Class<?>... types) {
        for (Class<?> type : types) {
            EMPTY.put(type, maker);
        }
    }
}
