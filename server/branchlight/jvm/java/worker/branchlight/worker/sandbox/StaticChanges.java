package branchlight.worker.sandbox;

import branchlight.runtime.Initialisers;
import branchlight.worker.bytecode.ClassPatcher;
import branchlight.worker.bytecode.Instruction;
import branchlight.worker.bytecode.Opcodes;
import branchlight.worker.guard.Agent;
import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Notes what a run of JUnit tests leaves changed for the tests that follow it in a build.
 *
 * <p>Each change has a name that shared_state.py reads: {@code class NAME} for the static state of one of the
 * project's classes, {@code library NAME} for a thread-local value that a library's class keeps, and
 * {@code property KEY}. Where plain values tell the whole change, {@code =HASH} follows.
 */
public final class StaticChanges implements ClassFileTransformer {
    private static final String RUNNER = "branchlight.worker.junit";
    private static final Pattern TOOL = Pattern.compile(
            "(org/(junit|testng|mockito|assertj|hamcrest|slf4j|apache/logging)"
                    + "|junit|net/bytebuddy|ch/qos)/.*");
    /** The JDK sets these on first use. */
    private static final Set<String> LAZY_PROPERTIES = Set.of("user.timezone", "sun.nio.ch.bugLevel");
    private static final int MOST_OBJECTS = 20_000;

    private final Map<Class<?>, Image> images = new ConcurrentHashMap<>();
    /** The classes whose static fields some code of the project's assigns. */
    private final Set<String> assigned = ConcurrentHashMap.newKeySet();
    /** With the class that holds each. Libraries stay loaded from one run to the next. */
    private final Map<ThreadLocal<?>, String> threadLocals = Collections.synchronizedMap(new WeakHashMap<>());
    private Map<ThreadLocal<?>, Object> threadValues = Map.of();
    private volatile ClassLoader project;
    private Map<Object, Object> properties;

    public StaticChanges() {
        Initialisers.listener = this::initialised;
        Agent.instrumentation().addTransformer(this);
    }

    /** Call after each run. */
    public void reset() {
        images.clear();
        assigned.clear();
        threadValues = Map.of();
        project = null;
        properties = null;
    }

    /**
     * Call with each of the runner's events, on its thread. A class's last event gains its {@code changes}.
     */
    public void hear(Map<String, Object> event) {
        if (properties == null) {
            properties = new HashMap<>(System.getProperties());
        }
        if (event.get("kind").equals("finished") && event.get("class") != null
                && event.get("method") == null) {
            tell(event);
        }
    }

    /** Adds to the event's extras what has changed since the last call. */
    void tell(Map<String, Object> event) {
        Set<String> changes = new TreeSet<>();
        List<Class<?>> changed = Stream.concat(
                images.keySet().stream().filter(type -> images.get(type).hasChanged()),
                assigned.stream().<Class<?>>map(this::loaded).filter(this::isSetWithoutInitialiser)).toList();
        for (Class<?> type : changed) {
            changes.add("class " + type.getName() + valuesOf(type));
            images.put(type, Image.ofStatics(List.of(type), MOST_OBJECTS));
        }
        Map<ThreadLocal<?>, Object> values = ThreadLocals.values();
        values.forEach((variable, value) -> {
            if (value != threadValues.get(variable) && threadLocals.containsKey(variable)) {
                changes.add(threadLocals.get(variable));
            }
        });
        threadValues = values;
        Map<Object, Object> now = new HashMap<>(System.getProperties());
        Stream.concat(now.keySet().stream(), properties.keySet().stream())
                .filter(key -> !Objects.equals(now.get(key), properties.get(key)))
                .filter(key -> !LAZY_PROPERTIES.contains(key))
                .forEach(key -> changes.add("property " + key + "=" + Objects.hashCode(now.get(key))));
        properties = now;
        if (!changes.isEmpty()) {
            Map<Object, Object> extras = new HashMap<>((Map<?, ?>) event.getOrDefault("extras", Map.of()));
            extras.put("changes", List.copyOf(changes));
            event.put("extras", extras);
        }
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
        if (loader == null || name == null || old != null
                || !loader.getClass().getPackageName().equals(RUNNER)) {
            return null;
        }
        boolean own = isProject(loader);
        if (own) {
            project = loader;
        } else if (TOOL.matcher(name).matches()
                || !new String(file, StandardCharsets.ISO_8859_1).contains("ThreadLocal;")) {
            return null;
        }
        return ClassPatcher.patch(file, method -> own || method.name().equals("<clinit>"), code -> {
            boolean initialiser = code.method.name().equals("<clinit>");
            for (Instruction instruction : code.instructions) {
                if (initialiser && instruction.returns()) {
                    instruction.before().callStatic("branchlight/runtime/Initialisers", "ended", "()V");
                } else if (!initialiser && instruction.opcode == Opcodes.PUTSTATIC) {
                    assigned.add(instruction.reference().owner().replace('/', '.'));
                }
            }
        });
    }

    private static boolean isProject(ClassLoader loader) {
        return loader.getClass().getSimpleName().equals("ProjectLoader");
    }

    private void initialised(Class<?> type) {
        boolean own = isProject(type.getClassLoader());
        for (Field field : Image.statics(type)) {
            if (ThreadLocal.class.isAssignableFrom(field.getType()) && Image.read(field, null) != null) {
                threadLocals.put((ThreadLocal<?>) Image.read(field, null),
                        (own ? "class " : "library ") + type.getName());
            }
        }
        if (own && !Image.statics(type).isEmpty()) {
            images.put(type, Image.ofStatics(List.of(type), MOST_OBJECTS));
        }
    }

    private String valuesOf(Class<?> type) {
        List<Object> values = Image.statics(type).stream().map(field -> Image.read(field, null)).toList();
        Image image = images.get(type);
        if (image == null ? !values.stream().allMatch(Image::isPlain) : image.hasChangedWithin()) {
            return "";
        }
        return "=" + values.stream()
                .map(value -> Image.isPlain(value) ? value : "")
                .map(value -> value instanceof Enum<?> constant ? constant.name() : value)
                .toList()
                .hashCode();
    }

    /** A class with no initialiser starts with zeros, and has no image. */
    private boolean isSetWithoutInitialiser(Class<?> type) {
        if (type == null || type.getClassLoader() != project || images.containsKey(type)
                || !Internals.isInitialised(type)) {
            return false;
        }
        return Image.statics(type).stream().anyMatch(field -> !Objects.equals(
                Array.get(Array.newInstance(field.getType(), 1), 0), Image.read(field, null)));
    }

    /** Null if the run has not loaded it. Loading it now would make it seem to matter to the run. */
    private Class<?> loaded(String name) {
        try {
            return (Class<?>) Agent.open(ClassLoader.class.getDeclaredMethod("findLoadedClass", String.class))
                    .invoke(project, name);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
