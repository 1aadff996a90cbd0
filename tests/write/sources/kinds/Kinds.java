package kinds;

import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import kinds.other.Shapes;

/** One method for each way in which a value is built or a result is checked. */
public class Kinds {
    public enum Size { SMALL, LARGE }

    public interface Store {
        String find(int id) throws IOException;

        void save(String key, long value);

        boolean isOpen();
    }

    public static class Box<T> {
        public String label;
        private T content;

        public Box() {}

        public Box(T content) {
            this.content = content;
        }

        public static Box<String> labelled(String... parts) {
            return new Box<>(String.join("", parts));
        }

        public static Box<String> holding(String text) {
            return new Box<>("text");
        }

        public static Box<String> holding(StringBuilder text) {
            return new Box<>("builder");
        }

        public static Box<String> counting(int count) {
            return new Box<>("int");
        }

        public static Box<String> counting(Integer count) {
            return new Box<>("Integer");
        }

        public void setContent(T content) {
            this.content = content;
        }

        public T getContent() {
            return content;
        }
    }

    public class Cursor {
        public int position(int step) {
            return step > 0 ? total + step : total;
        }
    }

    private static class Refusal extends IllegalStateException {
        private static final long serialVersionUID = 1;
    }

    private int total;

    public int getTotal() {
        return total;
    }

    public void add(int amount) {
        if (amount > 0) {
            total += amount;
        }
    }

    public static int fare(int age) {
        if (age < 0) {
            throw new IllegalArgumentException("age must not be negative");
        }
        return age < 18 ? 2 : 4;
    }

    public static String mix(byte small, long large, float ratio, Character mark, Object any) {
        return "" + small + mark;
    }

    public static double root(double x) {
        return x == 0 ? x : Math.sqrt(x);
    }

    public static Long boxed(int n) {
        return n > 0 ? Long.valueOf(n) : null;
    }

    public static int length(String text) {
        return text.length();
    }

    public static String pad(int width) {
        return String.join("", Collections.nCopies(width, "-"));
    }

    public static String pick(Object value) {
        return "object";
    }

    public static String pick(String value) {
        return "string";
    }

    public static Object open(Box<?> box) {
        return box.label != null ? box.label : box.getContent();
    }

    public static Box<String> wrap(String text) {
        return new Box<>(text);
    }

    public static int sum(int[][] rows) {
        int sum = 0;
        for (int[] row : rows) {
            for (int i = 0; i < row.length; i++) {
                sum += row[i];
            }
        }
        return sum;
    }

    public static void fill(double[] values) {
        values[0] = 0.5;
    }

    public static List<String> reversed(List<String> names) {
        List<String> copy = new ArrayList<>(names);
        Collections.reverse(copy);
        return copy;
    }

    public static Set<String> keys(Map<String, Integer> counts) {
        return new LinkedHashSet<>(counts.keySet());
    }

    public static Map<String, Integer> lengths(Set<String> names) {
        Map<String, Integer> lengths = new LinkedHashMap<>();
        names.forEach(name -> lengths.put(name, name.length()));
        return lengths;
    }

    @SuppressWarnings("rawtypes")
    public static List legacy(List items) {
        return items.isEmpty() ? Collections.emptyList() : items;
    }

    public static Optional<Size> sizeOf(int weight) {
        return weight > 9 ? Optional.of(Size.LARGE) : Optional.empty();
    }

    public static boolean isLarge(Size size) {
        return size == Size.LARGE;
    }

    public static BigDecimal doubled(BigDecimal amount) {
        return amount.add(amount);
    }

    public static int apply(Function<String, Integer> parser) {
        return parser.apply("1");
    }

    public static String supply(Supplier<String> source) {
        return source.get();
    }

    public static String lookUp(Store store) throws IOException {
        return store.isOpen() ? store.find(1) : "closed";
    }

    public static void record(Store store, String key) {
        if (!"".equals(key)) {
            store.save(key, 7);
        }
    }

    public static int read(Path file) throws IOException {
        return Files.readAllLines(file).size();
    }

    public static boolean isFolder(File folder) {
        return folder.isDirectory();
    }

    public static int corners(Shapes.Shape shape) {
        return shape.corners();
    }

    public static void refuse() {
        throw new Refusal();
    }

    /**
     * @throws IllegalArgumentException if {@code count} is negative
     * @throws ArithmeticException when there is nothing to share among
     */
    public static int share(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("count");
        }
        return 12 / count;
    }

    public static void idle() {}

    public static void countTo(int last, java.util.function.IntConsumer listener) {
        for (int n = 1; n <= last; n++) {
            listener.accept(n);
        }
    }

    public static byte[] encode(char[] letters) {
        return new String(letters).getBytes(java.nio.charset.StandardCharsets.UTF_8);
    }

    public void announce() {
        System.out.println(total);
    }

    @SuppressWarnings("rawtypes")
    public static final Supplier NOTHING = () -> null;

    @SuppressWarnings("unchecked")
    public static <T> T setting(String name) {
        return (T) Integer.valueOf(name.length());
    }

    @Override
    public boolean equals(Object other) {
        return other == this;
    }

    @Override
    public int hashCode() {
        return 1;
    }

    public static class Note {
        public final int length;

        Note(int length) {
            this.length = length;
        }
    }

    public interface Board {
        void pin(Note note);
    }

    public static void pinNote(Board board, String text) {
        board.pin(new Note(text.length()));
    }
}
