package branchlight.worker.sandbox;

import branchlight.worker.bytecode.Subclass;
import branchlight.worker.guard.Agent;
import branchlight.worker.guard.Attempt;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** Makes a copy's stand-ins. Mockito is slow to start, so it makes only what no generated subclass can be. */
final class Stubs {
    /** Hears of each call on a stub, and says how often that method has now been called. */
    interface Listener {
        int called(Method method, Object[] arguments);
    }

    interface Reply {
        Object to(Object[] arguments) throws Throwable;
    }

    private record Shape(Class<?> type, Set<Method> answered, boolean mock) {}

    private record Made(Constructor<?> constructor, Field handler, Field nextHandler, List<Method> methods) {}

    private static final String MARK = "$BranchlightStub";

    /** Whether a subclass can take over every call. */
    private static final ClassValue<Boolean> OPEN = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type.isInterface() || isOpen(type);
        }
    };

    private final ProjectCopy copy;
    private final Map<Shape, Made> classes = new HashMap<>();

    Stubs(ProjectCopy copy) {
        this.copy = copy;
    }

    static boolean isStub(Class<?> type) {
        return type.getName().contains(MARK) || type.getName().contains("$MockitoMock$");
    }

    static Object zero(Class<?> type) {
        return type.isPrimitive() && type != void.class ? Array.get(Array.newInstance(type, 1), 0) : null;
    }

    Object make(Class<?> type, Map<Method, List<Reply>> answers, boolean mock, Listener listener)
            throws Exception {
        Map<Method, Optional<Method>> resolved = new ConcurrentHashMap<>();
        Answering answering = (stub, method, arguments) -> {
            Method answered = resolved
                    .computeIfAbsent(method, called -> Optional.ofNullable(answerTo(called, answers.keySet())))
                    .orElse(null);
            if (mock && !type.isInterface() && Mocks.isIdentity(method)) {
                return arguments.length == 0 ? (Object) System.identityHashCode(stub) : stub == arguments[0];
            }
            int times = listener.called(answered == null ? method : answered, arguments);
            if (answered != null) {
                List<Reply> replies = answers.get(answered);
                return give(replies.get(Math.min(times, replies.size()) - 1), arguments);
            }
            return mock ? Mocks.defaultAnswer(stub, method, arguments) : zero(method.getReturnType());
        };
        if (mock && !Attempt.excused(() -> OPEN.get(type))) {
            return Attempt.excused(() -> copy.session.store.mocks.mock(type, answering::answer));
        }
        Shape shape = new Shape(type, mock ? Set.of() : answers.keySet(), mock);
        if (!classes.containsKey(shape)) {
            classes.put(new Shape(type, Set.copyOf(shape.answered()), mock),
                    Attempt.excused(() -> generate(shape)));
        }
        Made made = classes.get(shape);
        List<Method> methods = made.methods();
        BiFunction<Integer, Object[], Object> handler = (index, call) ->
                answering.answer(call[0], methods.get(index), Arrays.copyOfRange(call, 1, call.length));
        if (mock && !type.isInterface()) { // as in Mockito, no constructor runs
            Object blank = Attempt.excused(() -> Internals.allocate(made.constructor().getDeclaringClass()));
            made.handler().set(blank, handler);
            return blank;
        }
        made.nextHandler().set(null, handler);
        return made.constructor().newInstance();
    }

    /** A checked exception goes through as it is: the stubbed method declares it. */
    @SuppressWarnings("unchecked")
    private static <E extends Throwable> Object give(Reply reply, Object[] arguments) throws E {
        try {
            return reply.to(arguments);
        } catch (Throwable e) {
            throw (E) e;
        }
    }

    private interface Answering {
        Object answer(Object stub, Method method, Object[] arguments);
    }

    private Made generate(Shape shape) throws ReflectiveOperationException {
        List<Method> methods = new ArrayList<>();
        for (Method method : overridable(shape.type())) {
            boolean mocked = shape.mock() && method.getDeclaringClass() != Object.class;
            if (mocked || Modifier.isAbstract(method.getModifiers())
                    || answerTo(method, shape.answered()) != null) {
                methods.add(method);
            }
        }
        // In the type's own package where it can be, as the test is, to see what is not public.
        String prefix = shape.type().getClassLoader() == copy ? "" : "stub.";
        String name = prefix + shape.type().getName() + MARK + classes.size();
        Class<?> type = copy.define(name, Subclass.write(name, shape.type(), methods));
        return new Made(Agent.open(type.getConstructor()), type.getField(Subclass.HANDLER),
                type.getField(Subclass.NEXT_HANDLER), methods);
    }

    private static boolean isOpen(Class<?> type) {
        boolean open = !Modifier.isFinal(type.getModifiers()) && !type.isSealed()
                && (type.getClassLoader() instanceof ProjectCopy || Modifier.isPublic(type.getModifiers()));
        for (Class<?> at = type; open && at != Object.class; at = at.getSuperclass()) {
            open = Arrays.stream(at.getDeclaredMethods()).map(Method::getModifiers).noneMatch(
                    each -> Modifier.isFinal(each) && !Modifier.isStatic(each) && !Modifier.isPrivate(each));
        }
        return open;
    }

    /** For each name and descriptor, the declaration that the JVM would choose. */
    private static List<Method> overridable(Class<?> type) {
        Map<List<Object>, Method> chosen = new LinkedHashMap<>();
        for (Class<?> at = type.isInterface() ? Object.class : type; at != null; at = at.getSuperclass()) {
            for (Method method : at.getDeclaredMethods()) {
                if (at != Object.class || Modifier.isPublic(method.getModifiers())) {
                    chosen.putIfAbsent(signature(method), method);
                }
            }
        }
        for (Method method : type.getMethods()) {
            chosen.putIfAbsent(signature(method), method);
        }
        int closed = Modifier.STATIC | Modifier.FINAL | Modifier.PRIVATE;
        return chosen.values().stream()
                .filter(method -> (method.getModifiers() & closed) == 0 && !method.isBridge())
                .toList();
    }

    private static List<Object> signature(Method method) {
        return List.of(method.getName(), List.of(method.getParameterTypes()), method.getReturnType());
    }

    /** The answered method that this one is, or is another erasure of. */
    private static Method answerTo(Method method, Set<Method> answered) {
        Method erasure = null;
        for (Method other : answered) {
            if (other.getName().equals(method.getName())
                    && other.getParameterCount() == method.getParameterCount()) {
                if (Arrays.equals(other.getParameterTypes(), method.getParameterTypes())) {
                    return other;
                }
                erasure = isErasureOf(method, other) || isErasureOf(other, method) ? other : erasure;
            }
        }
        return erasure;
    }

    private static boolean isErasureOf(Method general, Method special) {
        boolean same = general.getDeclaringClass() != special.getDeclaringClass()
                && general.getDeclaringClass().isAssignableFrom(special.getDeclaringClass());
        for (int i = 0; same && i < general.getParameterCount(); i++) {
            Class<?> wide = general.getParameterTypes()[i];
            Class<?> narrow = special.getParameterTypes()[i];
            same = wide == narrow
                    || general.getGenericParameterTypes()[i] != wide && wide.isAssignableFrom(narrow);
        }
        return same;
    }
}
