package library;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Uses the library models whose calls cannot be generated from their signatures, and the rest of the language. */
public class Library {
    enum Suit {
        CLUBS(1) {
            @Override
            int worth() {
                return -super.worth();
            }
        },
        HEARTS(2), SPADES(3);

        private final int rank;

        Suit(int rank) {
            this.rank = rank;
        }

        int worth() {
            return rank * 10;
        }
    }

    record Pair(int number, String text) {
        Pair {
            number = Math.abs(number);
        }
    }

    static class Base {
        static final int[] TABLE = new int[3];
        int sum = 1;

        static {
            for (int i = 0; i < 3; i++) {
                TABLE[i] = i * i + 1;
            }
        }

        Base(int start) {
            sum += step(start);
        }

        int step(int n) {
            return n;
        }

        class Inner {
            int twice() {
                return 2 * sum;
            }
        }
    }

    static class Derived extends Base implements Comparable<Derived>, AutoCloseable {
        int factor = 5;

        Derived(int start, int... more) {
            this(start + more.length);
            for (int n : more) {
                sum += step(n);
            }
        }

        Derived(int start) {
            super(start);
        }

        @Override
        int step(int n) {
            return super.step(n) * factor + TABLE[1];
        }

        @Override
        public int compareTo(Derived other) {
            return sum - other.sum;
        }

        @Override
        public void close() {
            sum = -sum;
        }

        @Override
        public String toString() {
            return "sum " + sum;
        }
    }

    private static List<Integer> list(int[] items) {
        List<Integer> list = new ArrayList<>();
        for (int item : items) {
            list.add(item);
        }
        return list;
    }

    private static Map<Integer, String> map(int[] keys) {
        Map<Integer, String> map = new LinkedHashMap<>();
        for (int key : keys) {
            map.put(key, "v" + map.size());
        }
        return map;
    }

    public static Object classes(int a, int b) {
        Derived first = new Derived(a, b, 2);
        Comparable<Derived> second = new Derived(b);
        Base anonymous = new Base(a) {
            @Override
            int step(int n) {
                return n + b;
            }
        };
        try (first) {
            first.sum++;
        }
        return new Object[] {first.new Inner().twice(), second.compareTo(first), anonymous.sum, "" + first};
    }

    public static Object enums(int a, String name) {
        Suit suit = Suit.values()[Math.floorMod(a, 3)];
        Suit named = Suit.valueOf(a % 4 == 0 ? name : "HEARTS");
        return new Object[] {suit.worth(), suit.name(), suit.ordinal(), suit.compareTo(named), suit.equals(named), "" + suit};
    }

    public static Object objects(int a, Integer b, String text) {
        Object thing = a % 2 == 0 ? text : b;
        return new Object[] {
            new Pair(a, text).equals(new Pair(-a, "a")), new Pair(a, text).number(), Objects.equals(a, b),
            Objects.toString(thing), Objects.hashCode(thing), Objects.isNull(b), Objects.nonNull(text),
            Objects.requireNonNullElse(b, 4), String.class.isInstance(thing), thing instanceof Integer n && n > 1,
            Objects.requireNonNull(thing).getClass() == String.class, String.valueOf(thing),
        };
    }

    public static Object casts(int a, String text) {
        Object thing = a % 2 == 0 ? text : a;
        return (int) thing + Objects.checkIndex(a, 4);
    }

    public static Object texts(String text, long n, char c, boolean z) {
        text += n;
        return text.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT) + n / 8.0 % 64 + c + z + null;
    }

    public static Object buffers(String text) {
        return new String(new StringBuilder(new StringBuffer(text).append(1))) + StrictMath.abs(-1);
    }

    public static Object arrays(int[] items, int from, int to, int count) {
        int[] copy = items.clone();
        long[][] grid = new long[2][3];
        grid[1][from] += 7;
        System.arraycopy(items, from, copy, to, count);
        return new Object[] {copy, grid};
    }

    public static Object lists(int[] items, int a, int b) {
        List<Integer> list = new LinkedList<>(list(items));
        list.addAll(Arrays.asList(a, b));
        list.add(1, 9);
        return new Object[] {
            list.contains(3), list.indexOf(b), list.remove((Integer) 2), list.set(0, 8), list.isEmpty(),
            list.get(a), list.remove(b), list.size(), list,
        };
    }

    public static Object iterators(int[] items) {
        int[] total = {0};
        list(items).forEach(item -> total[0] += item);
        Iterator<Integer> each = list(items).iterator();
        return new Object[] {total, each.next(), each.hasNext()};
    }

    public static Object sets(int[] items, int a) {
        Set<Integer> set = new LinkedHashSet<>(list(items));
        Set<Integer> other = new HashSet<>(3);
        other.add(1);
        other.clear();
        return new Object[] {set.add(a), set.remove(1), set, other, Set.of(a, 2).contains(3), Set.copyOf(set).size()};
    }

    public static Object frozen(int[] items, int a) {
        List<List<Integer>> lists = List.of(
                List.copyOf(list(items)), Collections.unmodifiableList(list(items)), Collections.singletonList(a),
                Collections.emptyList(), List.of(new Integer[] {a, 1}));
        return a == 3 ? lists.get(0).add(a) : lists;
    }

    public static Object deques(int[] items) {
        Deque<Integer> deque = new ArrayDeque<>();
        list(items).forEach(deque::push);
        deque.offer(7);
        return new Object[] {deque.pop(), deque.peek(), deque.poll(), deque.removeFirst(), deque};
    }

    public static Object maps(int[] keys, int a) {
        Map<Integer, String> map = new LinkedHashMap<>(map(keys));
        StringBuilder seen = new StringBuilder();
        for (Map.Entry<Integer, String> entry : map.entrySet()) {
            seen.append(entry.getKey()).append(entry.getValue());
        }
        Map<Integer, String> other = a > 1 ? new HashMap<>() : new ConcurrentHashMap<>();
        other.clear();
        return new Object[] {
            seen, map.containsKey(a), map.get(a), map.getOrDefault(1, "none"), map.putIfAbsent(2, "two"),
            map.remove(0), map.keySet(), map.values(), other.isEmpty(), Map.copyOf(map).size(), Map.of(a, 1, 3, 2).get(3),
        };
    }

    public static Object optionals(String text) {
        Optional<String> maybe = Optional.ofNullable(text).filter(word -> word.length() > 1);
        return new Object[] {
            maybe.isPresent(), maybe.isEmpty(), maybe.map(String::length).orElse(-1), maybe.orElseGet(() -> "none"),
            Optional.of(text).get(), (text.isEmpty() ? Optional.empty() : maybe).orElseThrow(),
        };
    }
}
