package branchlight.worker.sandbox;

import branchlight.worker.guard.Attempt;
import branchlight.worker.guard.Guard;
import branchlight.worker.guard.Surroundings;
import java.io.File;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.BaseStream;

/** Turns objects into the trees that wire_observations.py reads, and leaves them as they were. */
final class Reader {
    /** As in outcome.py. */
    static final int FIRST_ANSWERED = -500;

    private static final int RESULT = -2;
    private static final int DEPTH = 2;
    private static final int LONGEST_TEXT = 300;
    private static final int TEXT_PREFIX = 40;
    private static final int MOST_ITEMS = 16;
    private static final int MOST_READINGS = 150;
    private static final int MOST_NESTED_READINGS = 12;
    private static final int MOST_IMAGED = 300;
    private static final Set<Class<?>> BOXES = Set.of(
            Boolean.class, Byte.class, Short.class, Character.class, Integer.class, Long.class, Float.class,
            Double.class);
    private static final Set<String> NEVER = Set.of("getClass", "hashCode", "getStackTrace");
    /** All that is worth knowing of a JDK object that is deep down, or that stands for something outside. */
    private static final Set<String> BRIEF = Set.of("toString", "getTime", "getName", "getFileName");

    private final Trial trial;
    private final Attempt attempt;
    private int readingsLeft;

    Reader(Trial trial) {
        this.trial = trial;
        attempt = trial.attempt;
    }

    /** Whether a call could change it in a way that a test could see. */
    boolean canChange(Object value) {
        return value != null && !(value instanceof String || value instanceof Enum || value instanceof Class
                || BOXES.contains(value.getClass()) || trial.builder.stubs.contains(value));
    }

    /** The receiver or an argument. */
    Object participant(Object value) throws Exception {
        readingsLeft = MOST_READINGS;
        // A collection of the project's own is better known by its getters, when it is what is being tested.
        boolean underTest = value == trial.builder.receiver && !Guard.isJdk(value.getClass());
        return underTest ? object(value, 0) : contents(value, 0);
    }

    Object value(Object value, Class<?> declared) throws Exception {
        readingsLeft = MOST_READINGS;
        return read(value, declared, 0);
    }

    /** By the getters that its own classes add, where those give a plain value. */
    Object exception(Throwable thrown) throws Exception {
        List<Object> readings = new ArrayList<>();
        for (Object index : trial.copy.session.observer.getters(nameOf(thrown.getClass()))) {
            if (trial.copy.member(index) instanceof Method getter && !Guard.isJdk(getter.getDeclaringClass())) {
                Object value = attempt.aside(() -> getter.invoke(thrown));
                if (value != null && !canChange(value) && !(value instanceof Class)) {
                    readings.add(List.of(index, read(value, getter.getReturnType(), DEPTH)));
                }
            }
        }
        return List.of("object", nameOf(thrown.getClass()), readings);
    }

    /** What a stub was given. An object that the call also returned is read just once, as the result. */
    Object argument(Object value, Class<?> declared) throws Exception {
        Object seen = value(value, declared);
        boolean whole = seen instanceof List<?> tree && tree.get(0).equals("object");
        return whole && value == trial.result ? List.of("same", RESULT) : seen;
    }

    /** The items of an iterator, a stream or a lazy iterable, or null. This reading uses its value up. */
    Object yielded(Object value) throws Exception {
        boolean lazy = value instanceof Iterator
                || value instanceof BaseStream<?, ?> stream && !stream.isParallel()
                || value instanceof Iterable && !(value instanceof Path) && !isContainer(value);
        boolean given = value == trial.builder.receiver || trial.builder.stubs.contains(value)
                || Arrays.stream(trial.builder.arguments).anyMatch(argument -> argument == value);
        List<Object> items = lazy && !given ? attempt.aside(() -> drain(value)) : null;
        readingsLeft = MOST_READINGS;
        return items == null ? null : contents(items, 0);
    }

    /** Null if there are too many, for there may be no end. */
    private static List<Object> drain(Object source) {
        Iterator<?> iterator = source instanceof Iterator<?> itself ? itself
                : source instanceof Iterable<?> iterable ? iterable.iterator()
                : ((BaseStream<?, ?>) source).iterator();
        List<Object> items = new ArrayList<>();
        while (iterator.hasNext()) {
            if (items.size() == MOST_ITEMS) {
                return null;
            }
            items.add(iterator.next());
        }
        return items;
    }

    private Object read(Object value, Class<?> declared, int depth) throws Exception {
        if (value == null) {
            return null;
        }
        if (BOXES.contains(value.getClass())) {
            return List.of(
                    "literal", (declared.isPrimitive() ? declared : value.getClass()).getName(), value);
        }
        if (value instanceof String text) {
            return text(text);
        }
        if (value instanceof Enum<?> constant) {
            String owner = constant.getDeclaringClass().getName();
            return List.of("constant", owner, constant.name(), owner, true);
        }
        Builder built = trial.builder;
        for (int i = -1; i < built.arguments.length; i++) {
            if (value == (i < 0 ? built.receiver : built.arguments[i])) {
                return List.of("same", i);
            }
        }
        for (int i = 0; i < built.answered.size(); i++) {
            if (value == built.answered.get(i)) {
                return List.of("same", FIRST_ANSWERED - i);
            }
        }
        Object constant = isContainer(value) && Guard.isJdk(value.getClass()) ? null : constant(value);
        return constant == null ? contents(value, depth) : constant;
    }

    private static Object text(String text) {
        int sandbox = Surroundings.machinePathIn(text);
        if (sandbox >= 0) {
            return List.of(
                    "varies", text.substring(0, Math.min(sandbox, TEXT_PREFIX)), "the name of a folder");
        }
        if (text.length() > LONGEST_TEXT) {
            return List.of("text", text.substring(0, TEXT_PREFIX), text.length());
        }
        return List.of("literal", String.class.getName(), text);
    }

    /** A static final field that holds this very object, in its own class or in the one being tested. */
    private Object constant(Object value) {
        if (Guard.isJdk(value.getClass()) && value instanceof Number && value.toString().equals("2")) {
            return null; // BigInteger has TWO from Java 9 and BigDecimal from 19, but the text suits any release
        }
        Class<?> tested = trial.builder.act.getDeclaringClass();
        List<Class<?>> owners = new ArrayList<>();
        for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
            owners.add(type);
            owners.addAll(List.of(type.getInterfaces()));
        }
        owners.add(tested);
        for (Class<?> owner : owners) {
            if (!isVisible(owner.getModifiers(), owner) || !isApi(owner)
                    || !Internals.isInitialised(owner)) {
                continue;
            }
            for (Field field : Image.statics(owner)) {
                int modifiers = field.getModifiers();
                if (Modifier.isFinal(modifiers) && isVisible(modifiers, owner)
                        && Image.read(field, null) == value
                        && !field.isAnnotationPresent(Deprecated.class)) {
                    String type = field.getType().getTypeName();
                    return List.of(
                            "constant", owner.getName(), field.getName(), type, Modifier.isPublic(modifiers));
                }
            }
        }
        return null;
    }

    private boolean isVisible(int modifiers, Class<?> owner) {
        String home = trial.builder.act.getDeclaringClass().getPackageName();
        return Modifier.isPublic(modifiers)
                || !Modifier.isPrivate(modifiers) && owner.getPackageName().equals(home);
    }

    private static boolean isContainer(Object value) {
        return value instanceof Collection || value instanceof Map || value instanceof Optional
                || value.getClass().isArray();
    }

    private Object contents(Object value, int depth) throws Exception {
        if (trial.builder.stubs.contains(value) || !isContainer(value)) {
            return object(value, depth);
        }
        List<Object> items = new ArrayList<>();
        Object[] size = untouched(value, null, () -> list(value, items));
        if (size == null) {
            return object(value, depth);
        }
        Class<?> element = value.getClass().isArray() ? value.getClass().getComponentType() : Object.class;
        List<Object> seen = null;
        if ((Integer) size[0] <= MOST_ITEMS && (depth <= DEPTH || items.isEmpty())) {
            seen = new ArrayList<>();
            int share = readingsLeft / Math.max(1, items.size()); // equal, since the order may be arbitrary
            for (Object item : items) {
                readingsLeft = share;
                seen.add(read(item, element, depth + 1));
            }
        }
        return Arrays.asList("items", kind(value), nameOf(value.getClass()), size[0], seen);
    }

    /** Gives the size, and adds the items if they are few. */
    private static int list(Object container, List<Object> items) {
        if (container instanceof Optional<?> optional) {
            optional.ifPresent(items::add);
            return items.size();
        }
        if (container instanceof Map<?, ?> map) {
            if (map.size() <= MOST_ITEMS) {
                map.entrySet()
                        .forEach(entry -> items.addAll(Arrays.asList(entry.getKey(), entry.getValue())));
            }
            return map.size();
        }
        if (container instanceof Collection<?> collection) {
            if (collection.size() <= MOST_ITEMS) {
                collection.iterator().forEachRemaining(items::add);
            }
            return collection.size();
        }
        int length = Array.getLength(container);
        for (int i = 0; i < length && length <= MOST_ITEMS; i++) {
            items.add(Array.get(container, i));
        }
        return length;
    }

    private static String kind(Object container) {
        if (container instanceof Collection) {
            return container instanceof List ? "list" : container instanceof Set ? "set" : "collection";
        }
        return container instanceof Map ? "map" : container instanceof Optional ? "optional" : "array";
    }

    private Object object(Object value, int depth) throws Exception {
        Class<?> type = value.getClass();
        boolean jdk = Guard.isJdk(type);
        boolean usedUpByReading = value instanceof BaseStream || value instanceof Iterator
                || value instanceof InputStream
                || value instanceof Readable && !(value instanceof CharSequence);
        List<Object> readings = new ArrayList<>();
        boolean standIn = trial.builder.stubs.contains(value) || type.isHidden();
        if (!standIn && (jdk ? !usedUpByReading && depth <= DEPTH : depth < DEPTH)) {
            boolean brief = jdk && (depth > 0 || value instanceof File || value instanceof Path
                    || value instanceof Class || value instanceof Thread);
            readings = readings(value, depth, brief);
        }
        return List.of("object", nameOf(type), readings);
    }

    private List<Object> readings(Object value, int depth, boolean brief) throws Exception {
        Image image = Image.ofObject(value, MOST_IMAGED);
        List<Object> getters = new ArrayList<>();
        List<Object> results = new ArrayList<>();
        for (Object index : trial.copy.session.observer.getters(nameOf(value.getClass()))) {
            String name = trial.copy.session.members.get(((Long) index).intValue()).name();
            boolean room = depth == 0 || readingsLeft > 0 && getters.size() < MOST_NESTED_READINGS;
            if (NEVER.contains(name) || !room && !name.equals("toString") || brief && !BRIEF.contains(name)) {
                continue;
            }
            Object[] result = untouched(value, image, () -> get(trial.copy.member(index), value));
            if (result != null && (result[0] == null || !isMachinery(result[0]))) {
                readingsLeft--;
                getters.add(index);
                results.add(result[0]);
            }
        }
        List<Object> readings = new ArrayList<>();
        for (int i = 0; i < getters.size(); i++) {
            Member getter = trial.copy.member(getters.get(i));
            Class<?> declared =
                    getter instanceof Method method ? method.getReturnType() : ((Field) getter).getType();
            readings.add(Arrays.asList(getters.get(i), read(results.get(i), declared, depth + 1)));
        }
        return readings;
    }

    private boolean isMachinery(Object value) {
        return !trial.builder.stubs.contains(value) && Image.isMachinery(value.getClass());
    }

    private static Object get(Member getter, Object value) throws ReflectiveOperationException {
        if (getter instanceof Field field) {
            return field.get(value);
        }
        if (getter.getName().equals("toString")
                && value.getClass().getMethod("toString").getDeclaringClass() == Object.class) {
            throw new NoSuchMethodException("It has no toString of its own.");
        }
        return ((Method) getter).invoke(value);
    }

    /** The result in an array, or null if getting it failed or changed the object. Any change is undone. */
    private Object[] untouched(Object value, Image taken, Callable<Object> reading) {
        Image image = taken == null ? Image.ofObject(value, MOST_IMAGED) : taken;
        Object[] result = attempt.aside(() -> new Object[] {reading.call()});
        return image.undo(new HashSet<>()) ? null : result;
    }

    /** The class at run time or, where no source could name that, the nearest type that it could. */
    private static String nameOf(Class<?> type) {
        if (type.isArray()
                || !type.isHidden() && !Stubs.isStub(type) && !Proxy.isProxyClass(type) && isApi(type)) {
            return type.getTypeName();
        }
        for (Class<?> known : List.of(Path.class, List.class, Set.class, Map.class)) {
            if (known.isAssignableFrom(type)) {
                return known.getName();
            }
        }
        Class<?> parent = type.getSuperclass();
        boolean bare = parent == null || parent == Object.class || parent == Proxy.class;
        if (bare) {
            return nameOf(type.getInterfaces().length == 0 ? Object.class : type.getInterfaces()[0]);
        }
        return nameOf(parent);
    }

    /** What the JDK keeps to itself changes from one version to the next. */
    private static boolean isApi(Class<?> type) {
        boolean exported = type.getModule().isExported(type.getPackageName());
        return !Guard.isJdk(type) || exported && Modifier.isPublic(type.getModifiers());
    }

    static List<Object> describe(Method method) {
        MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
        return List.of(
                method.getDeclaringClass().getName(), method.getName(), type.toMethodDescriptorString());
    }
}
