package branchlight.worker.sandbox;

import branchlight.worker.guard.Attempt;
import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Interprets one candidate, in the form that wire.py gives it. */
final class Builder {
    record StubCall(int stub, Method method, Object[] arguments) {}

    /** A method of one stub, which is known by its place in building order. */
    record Asked(int stub, Method method) {
        /** As {@code Member.signature} in types.py. */
        String signature() {
            StringBuilder text = new StringBuilder(method.getName()).append('(');
            for (Class<?> parameter : method.getParameterTypes()) {
                text.append(parameter.descriptorString());
            }
            return text.toString();
        }
    }

    private record Drive(Member member, Object[] arguments) {}

    private static final int MOST_STUB_CALLS = 200;
    private static final Set<Class<?>> SINKS =
            Set.of(StringWriter.class, ByteArrayOutputStream.class, StringBuilder.class);

    Member act;
    Object receiver;
    Object[] arguments;
    final Set<Object> stubs = Collections.newSetFromMap(new IdentityHashMap<>(2));
    /** The empty buffers that were made, in building order. What is written ends up in one of them. */
    final List<Object> sinks = new ArrayList<>();
    /** Made during the final call. */
    final List<StubCall> stubCalls = Collections.synchronizedList(new ArrayList<>());

    /** The objects that mocks answer with, in the order that they were finished. */
    final List<Object> answered = new ArrayList<>();
    /** How often each was called, from the start. */
    final Map<Asked, Integer> asked = Collections.synchronizedMap(new LinkedHashMap<>());
    /** Those that were called before the final call. */
    Set<Asked> askedEarlier = Set.of();
    /** Another thread called a stub. */
    volatile boolean calledElsewhere;

    private final List<Drive> drives = new ArrayList<>();
    private final List<Member> undoing = new ArrayList<>();
    private final Map<Method, Object> staticAnswers = new LinkedHashMap<>();
    private final Map<Class<?>, AutoCloseable> staticMocks = new LinkedHashMap<>();
    private final ProjectCopy copy;
    private final Attempt attempt;
    private int stubsReached;
    private final Thread thread = Thread.currentThread();
    private volatile boolean acting;
    private volatile boolean acted;

    Builder(ProjectCopy copy, Attempt attempt) {
        this.copy = copy;
        this.attempt = attempt;
    }

    /** Does all but the final call. */
    void arrange(List<?> candidate) throws Exception {
        try {
            for (int i = 1; i < candidate.size(); i++) {
                List<?> setting = (List<?>) candidate.get(i);
                if ((Boolean) setting.get(2)) {
                    stubStatic((List<?>) setting.get(0));
                    continue;
                }
                if (setting.get(1) != null) {
                    undoing.add(copy.member(setting.get(1)));
                }
                step(null, (List<?>) setting.get(0));
            }
            operands((List<?>) candidate.get(0));
        } catch (Exception | Error e) {
            undo();
            throw e;
        }
    }

    private void stubStatic(List<?> step) throws Exception {
        Method method = (Method) copy.member(step.get(0));
        Class<?> owner = method.getDeclaringClass();
        staticAnswers.put(method, step.size() > 1 ? value(step.get(1)) : null);
        InvocationHandler answering = (type, called, given) ->
                staticAnswers.containsKey(called) ? staticAnswers.get(called) : Mocks.defaultAnswer(type, called, given);
        if (!staticMocks.containsKey(owner)) {
            staticMocks.put(owner, Attempt.excused(() -> copy.session.store.mocks.mockStatic(owner, answering)));
        }
    }

    /** Ends its static mocks, which last while the results are read, as they do in a test. */
    void close() {
        for (AutoCloseable mock : staticMocks.values()) {
            try {
                mock.close();
            } catch (Exception e) {
                copy.spoiled = true;
            }
        }
        staticMocks.clear();
    }

    private void operands(List<?> call) throws Exception {
        act = copy.member(call.get(0));
        receiver = value(call.get(1));
        List<?> then = call.get(call.size() - 1) instanceof List<?> last && "then".equals(last.get(0))
                ? last
                : List.of();
        arguments = new Object[call.size() - (then.isEmpty() ? 2 : 3)];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = value(call.get(i + 2));
        }
        for (int i = 1; i < then.size(); i++) {
            List<?> step = (List<?>) then.get(i);
            drives.add(new Drive(copy.member(step.get(0)), values(step, 1)));
        }
        if (receiver == null && act instanceof Method && !Modifier.isStatic(act.getModifiers())) {
            throw new NullPointerException("The receiver is null.");
        }
    }

    Object act() throws ReflectiveOperationException {
        askedEarlier = asked.isEmpty() ? Set.of() : new LinkedHashSet<>(asked.keySet());
        acting = true;
        acted = true;
        try {
            Object result = invoke(act, receiver, arguments);
            for (Drive drive : drives) {
                result = invoke(drive.member(), result, drive.arguments());
            }
            return result;
        } finally {
            acting = false;
            undo();
        }
    }

    /** The declared type of what {@link #act} gives. */
    Class<?> resultType() {
        Member last = drives.isEmpty() ? act : drives.get(drives.size() - 1).member();
        return last instanceof Method method ? method.getReturnType() : Object.class;
    }

    /** Clears the ambient state that the candidate set, which the next one must not find. */
    private void undo() throws ReflectiveOperationException {
        for (Member member : undoing) {
            invoke(member, null, new Object[0]);
        }
    }

    private Object value(Object node) throws Exception {
        if (node instanceof Long number) {
            return number.intValue();
        }
        if (node instanceof String text) {
            return text.intern(); // as a literal in a test is
        }
        if (!(node instanceof List<?> parts)) {
            return node;
        }
        if (!(parts.get(0) instanceof String tag)) {
            Member member = copy.member(parts.get(0));
            Object made = invoke(member, value(parts.get(1)), values(parts, 2));
            if (made == null) {
                throw new IllegalStateException("A test would write this null as null.");
            }
            if (member instanceof Constructor && parts.size() == 2 && SINKS.contains(made.getClass())) {
                sinks.add(made);
            }
            return made;
        }
        Object first = parts.get(1);
        return switch (tag) {
            case "long" -> first;
            case "short" -> Short.valueOf(((Long) first).shortValue());
            case "byte" -> Byte.valueOf(((Long) first).byteValue());
            case "char" -> Character.valueOf((char) ((Long) first).intValue());
            case "float" -> Float.valueOf(((Double) first).floatValue());
            case "class" -> copy.type((String) first);
            case "field" -> ((Field) copy.member(first)).get(null);
            case "array" -> array(copy.type((String) first), values(parts, 2));
            case "list" -> list((Boolean) first, values(parts, 2));
            case "set" -> set((Boolean) first, values(parts, 2));
            case "map" -> map((Boolean) first, values(parts, 2));
            case "steps" -> prepared(value(first), parts);
            case "stub" -> stub(copy.type((String) first), (Boolean) parts.get(2), parts);
            case "temp" -> temp((Boolean) first, (String) parts.get(2), (String) parts.get(3));
            case "written" -> written(first);
            case "answered" -> answered(value(first));
            case "same" -> (Long) first < 0 ? receiver : arguments[((Long) first).intValue()];
            default -> throw new IllegalArgumentException(tag);
        };
    }

    private Object[] values(List<?> parts, int from) throws Exception {
        Object[] values = new Object[parts.size() - from];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(parts.get(from + i));
        }
        return values;
    }

    private static Object invoke(Member member, Object target, Object[] given)
            throws ReflectiveOperationException {
        if (member instanceof Method method) {
            return method.invoke(target, given);
        }
        if (member instanceof Field field) {
            return field.get(target);
        }
        Constructor<?> constructor = (Constructor<?>) member;
        if (constructor.getParameterCount() == given.length) {
            return constructor.newInstance(given);
        }
        Object[] withOuter = new Object[given.length + 1];
        withOuter[0] = Objects.requireNonNull(target);
        System.arraycopy(given, 0, withOuter, 1, given.length);
        return constructor.newInstance(withOuter);
    }

    private void step(Object target, List<?> step) throws Exception {
        Member member = copy.member(step.get(0));
        if (member instanceof Field field) {
            field.set(target, value(step.get(1)));
        } else {
            invoke(member, target, values(step, 1));
        }
    }

    private Object prepared(Object target, List<?> parts) throws Exception {
        for (int i = 2; i < parts.size(); i++) {
            step(target, (List<?>) parts.get(i));
        }
        return target;
    }

    private byte[] written(Object writer) throws Exception {
        int sink = sinks.size();
        value(writer);
        return ((ByteArrayOutputStream) sinks.get(sink)).toByteArray();
    }

    private static Object array(Class<?> element, Object[] items) {
        Object array = Array.newInstance(element, items.length);
        for (int i = 0; i < items.length; i++) {
            Array.set(array, i, items[i]);
        }
        return array;
    }

    private static List<Object> list(boolean frozen, Object[] items) {
        return frozen ? List.of(items) : new ArrayList<>(Arrays.asList(items));
    }

    private static Set<Object> set(boolean frozen, Object[] items) {
        return frozen ? Set.of(items) : new LinkedHashSet<>(Arrays.asList(items));
    }

    private static Map<Object, Object> map(boolean frozen, Object[] items) {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < items.length; i += 2) {
            map.put(items[i], items[i + 1]);
        }
        return frozen ? Map.copyOf(map) : map;
    }

    private Object stub(Class<?> type, boolean mock, List<?> parts) throws Exception {
        int place = stubsReached++;
        Map<Method, List<Stubs.Reply>> answers = new LinkedHashMap<>();
        for (int i = 3; i < parts.size(); i++) {
            List<?> answer = (List<?>) parts.get(i);
            Method method = (Method) copy.member(answer.get(0));
            answers.computeIfAbsent(method, key -> new ArrayList<>()).add(reply(answer));
        }
        Object stub = copy.stubs.make(type, answers, mock, (method, given) -> {
            boolean elsewhere = Thread.currentThread() != thread;
            if (elsewhere) {
                calledElsewhere = true;
            }
            boolean counts = (elsewhere ? acted : acting) && method.getDeclaringClass() != Object.class;
            if (counts && stubCalls.size() <= MOST_STUB_CALLS) {
                stubCalls.add(new StubCall(place, method, given));
            }
            return asked.merge(new Asked(place, method), 1, Integer::sum);
        });
        stubs.add(stub);
        return stub;
    }

    private Stubs.Reply reply(List<?> answer) throws Exception {
        String kind = (String) answer.get(1);
        Object operand = value(answer.get(2));
        return switch (kind) {
            case "returns" -> given -> operand;
            case "echoes" -> given -> given[(Integer) operand];
            case "throws" -> {
                Throwable exception = (Throwable) Objects.requireNonNull(operand);
                yield given -> {
                    throw exception;
                };
            }
            case "calls" -> {
                List<?> call = (List<?>) answer.get(3);
                Member function = copy.member(call.get(0));
                Object[] passed = values(call, 1);
                yield given -> {
                    try {
                        return invoke(function, given[(Integer) operand], passed);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                };
            }
            default -> throw new IllegalArgumentException(kind);
        };
    }

    private Object answered(Object value) {
        answered.add(value);
        return value;
    }

    private Object temp(boolean asFile, String name, String content) throws Exception {
        Path path = attempt.scratch.folder().resolve(name);
        if (content != null) {
            Files.writeString(path, content);
        }
        return asFile ? path.toFile() : path;
    }
}
