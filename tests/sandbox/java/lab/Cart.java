package lab;

import java.io.*;
import java.util.*;
import java.util.function.Function;

public class Cart {
    public static final Cart EMPTY = new Cart();

    public enum Size { SMALL, LARGE { } }

    public interface Prices extends Function<String, Integer> {
        Integer apply(String item);
        List<String> offers();
        long rate(double a, char b);
        default String currency() { return "EUR"; }
    }

    abstract static class Tax {
        final int base = percent();
        abstract int percent();
        int of(int amount) { return amount * base / 100; }
    }

    public static final class Stock {
        public Stock() { throw new IllegalStateException("needs a database"); }
        public int count(String item) { throw new IllegalStateException("needs a database"); }
        public Optional<String> note() { throw new IllegalStateException("needs a database"); }
    }

    public static class Ledger {
        private final List<String> rows = null;
        public Ledger() { throw new IllegalStateException("needs a database"); }
        public int size() { return rows.size(); }
        List<String> rows() { return rows.subList(0, 1); }
        @Override public boolean equals(Object other) { return rows.equals(((Ledger) other).rows); }
        @Override public int hashCode() { return rows.hashCode(); }
    }

    public static class Journal extends Ledger {
        public final int pages() { throw new IllegalStateException("needs a database"); }
    }

    public static String booked(Ledger ledger) {
        Set<Ledger> once = new HashSet<>(List.of(ledger, ledger));
        String pages = ledger instanceof Journal journal ? " " + journal.pages() : "";
        return ledger.size() + " " + ledger.rows() + " " + once.size() + " " + ledger.equals(null) + pages;
    }

    public class Line {
        final String text;
        public Line(int index) { text = items.get(index); }
        @Override public String toString() { return text; }
    }

    public int discount;
    private final List<String> items = new ArrayList<>();
    private int tickets;
    private String label;

    public Cart add(String item) { items.add(item); return this; }
    public List<String> getItems() { return items; }
    public int getNextTicket() { return ++tickets; }
    public Object getLogger() { return java.util.logging.Logger.getGlobal(); }
    public String getFirst() { return items.get(0); }
    public boolean isSaved() { return new File("cart.txt").delete(); }
    public int getForEver() { while (true) { } }

    public String getLabel() {
        if (label == null) {
            label = items.size() + " items";
        }
        return label;
    }

    static String scalars(boolean z, byte b, short s, char c, int i, long j, float f, double d, Long boxed) {
        return z + " " + b + " " + s + " " + (int) c + " " + i + " " + j + " " + f + " " + d + " " + boxed;
    }

    static String show(Object value) {
        return value instanceof Object[] array ? Arrays.deepToString(array) : value.getClass().getSimpleName() + value;
    }

    static Object echo(Object value) { return value; }
    static Cart empty() { return EMPTY; }
    static String repeat(int count) { return "x".repeat(count); }
    static void sort(int[] numbers) { Arrays.sort(numbers); }
    static String read(File file) throws IOException { return new BufferedReader(new FileReader(file)).readLine(); }
    static boolean isBig(int amount) { return amount > 100; }
    boolean isSame(Cart other) { return other == this; }

    static void print(StringBuilder text, StringWriter writer, ByteArrayOutputStream bytes) {
        text.append("a");
        writer.write("b");
        bytes.write('c');
    }

    static String quote(Prices prices) {
        Function<String, Integer> general = prices;
        return general.apply("tea") + " " + prices.currency() + " " + prices.offers() + " " + prices.rate(1, 'x');
    }

    static int taxed(Tax tax) { return tax.of(200); }
    static String stocked(Stock stock) { return stock.count("tea") + " " + stock.note(); }
}
