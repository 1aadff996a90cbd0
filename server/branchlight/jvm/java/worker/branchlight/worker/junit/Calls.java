package branchlight.worker.junit;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.BiFunction;

/** Calls the project's own JUnit Platform by name, so that one worker suits every version of it. */
final class Calls {
    private final ClassLoader loader;

    Calls(ClassLoader loader) {
        this.loader = loader;
    }

    /** A class by its name under org.junit.platform. */
    Class<?> type(String name) {
        try {
            return Class.forName("org.junit.platform." + name, false, loader);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("org.junit.platform." + name + " is not on the class path.", e);
        }
    }

    /** Calls the public method of that type which these arguments fit. A static one has no target. */
    Object call(String type, Object target, String name, Object... arguments) {
        for (Method method : type(type).getMethods()) {
            if (method.getName().equals(name) && fits(method.getParameterTypes(), arguments)) {
                try {
                    return method.invoke(target, arguments);
                } catch (InvocationTargetException e) {
                    if (e.getCause() instanceof Error error) {
                        throw error;
                    }
                    throw new IllegalStateException(e.getCause().toString(), e.getCause());
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException(e.toString(), e);
                }
            }
        }
        throw new IllegalStateException("This version of " + type + " has no method " + name + ".");
    }

    Object array(String type, List<?> items) {
        return items.toArray((Object[]) Array.newInstance(type(type), 0));
    }

    /** Implements an interface. Where the body gives null for a default method, that method runs. */
    Object implement(String type, BiFunction<String, Object[], Object> body) {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "toString" -> "Branchlight's " + type;
            case "hashCode" -> System.identityHashCode(proxy);
            case "equals" -> proxy == arguments[0];
            default -> {
                Object answer = body.apply(method.getName(), arguments);
                yield answer == null && method.isDefault()
                        ? InvocationHandler.invokeDefault(proxy, method, arguments)
                        : answer;
            }
        };
        return Proxy.newProxyInstance(loader, new Class<?>[] {type(type)}, handler);
    }

    private static boolean fits(Class<?>[] parameters, Object[] arguments) {
        boolean fits = parameters.length == arguments.length;
        for (int i = 0; fits && i < arguments.length; i++) {
            fits = parameters[i].isInstance(arguments[i]);
        }
        return fits;
    }
}
