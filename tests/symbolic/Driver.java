import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Calls a static method for each line of input, "class method argument...", and prints what came of it.
 *
 * <p>A primitive is given as a long, a real by its bits; a string or an array as "=" and such numbers with commas.
 */
public class Driver {
    public static void main(String[] arguments) throws Exception {
        Locale.setDefault(Locale.ROOT);
        Map<String, Method> methods = new HashMap<>();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] words = line.split(" ");
            if (!methods.containsKey(words[0] + words[1])) {
                for (Method method : Class.forName(words[0]).getMethods()) {
                    methods.put(words[0] + method.getName(), method);
                }
            }
            Method method = methods.get(words[0] + words[1]);
            Object[] values = new Object[words.length - 2];
            Arrays.setAll(values, i -> read(method.getParameterTypes()[i], words[i + 2]));
            try {
                System.out.println(shown(method.invoke(null, values)));
            } catch (InvocationTargetException thrown) {
                System.out.println("throws " + thrown.getCause().getClass().getName());
            }
        }
    }

    private static Object read(Class<?> type, String word) {
        if (word.equals("null")) {
            return null;
        }
        if (type == String.class) {
            return new String((char[]) read(char[].class, word));
        }
        if (type.isArray()) {
            String[] items = word.equals("=") ? new String[0] : word.substring(1).split(",");
            Object array = Array.newInstance(type.getComponentType(), items.length);
            for (int i = 0; i < items.length; i++) {
                Array.set(array, i, read(type.getComponentType(), items[i]));
            }
            return array;
        }
        long number = Long.parseLong(word);
        return switch (type.getSimpleName().toLowerCase(Locale.ROOT)) {
            case "boolean" -> number != 0;
            case "byte" -> (byte) number;
            case "short" -> (short) number;
            case "char", "character" -> (char) number;
            case "int", "integer" -> (int) number;
            case "float" -> Float.intBitsToFloat((int) number);
            case "double" -> Double.longBitsToDouble(number);
            default -> number;
        };
    }

    private static String shown(Object value) {
        if (value instanceof CharSequence text) {
            return "text " + text.chars().boxed().toList();
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(Driver::shown).toList().toString();
        }
        if (value != null && value.getClass().isArray()) {
            List<Object> items = new ArrayList<>();
            for (int i = 0; i < Array.getLength(value); i++) {
                items.add(Array.get(value, i));
            }
            return shown(items);
        }
        Object number = value instanceof Double real ? (Object) Double.doubleToLongBits(real)
                : value instanceof Float real ? (Object) Float.floatToIntBits(real)
                : value instanceof Character unit ? (Object) (int) unit
                : value instanceof Boolean truth ? (Object) (truth ? 1 : 0) : value;
        return value == null ? "null" : value.getClass().getName() + " " + number;
    }
}
