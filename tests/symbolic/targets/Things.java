package targets;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;

public class Things {
    private static final Map<String, Integer> RATES = Map.of("gold", 3, "silver", 2);

    private final int floor;
    private int bonus;
    private final List<String> log = new ArrayList<>();

    record Point(int x, int y) {
        Point {
            if (x == -777) {
                throw new IllegalArgumentException();
            }
        }
    }

    sealed interface Shape permits Circle, Square {
        int area();
    }

    record Circle(int radius) implements Shape {
        public int area() {
            return 3 * radius * radius;
        }
    }

    record Square(int side) implements Shape {
        public int area() {
            return side * side;
        }
    }

    enum Coin {
        PENNY(1), DIME(10), QUARTER(25);

        final int cents;

        Coin(int cents) { //: Coin -> unknown: no method that a test can call leads here
            this.cents = cents;
        }
    }

    public Things(int floor) {
        this.floor = floor * 2;
    }

    public void setBonus(int bonus) {
        this.bonus = bonus + 1;
    }

    int level(int points) {
        if (floor == 5000 && points > floor) { //: points > floor true -> new(2500).level(5001)
            return 1;
        }
        return bonus == 4242 ? 2 : 3; //: bonus == 4242 true -> new(0).setBonus(4241).level(0)
    }

    int logged(String entry) {
        log.add(entry);
        return log.contains("boot") ? 1 : 0;
    }

    static int diagonal(Point point) {
        return point.x() == 300 && point.equals(new Point(300, -300)) ? 1 : 0;
    }

    static int shapes(Shape shape) {
        if (shape instanceof Square square && square.side() == 321) {
            return 1;
        }
        return shape.area() == 1200 ? 2 : 3; //: shape.area() == 1200 true -> shapes(new(20))
    }

    static int change(Coin coin, int count) {
        return count < 100 && count > 0 && coin.cents * count == 2475 ? 1 : 0; //: coin.cents * count == 2475 true -> change(QUARTER, 99)
    }

    static int rate(String tier) {
        Integer rate = RATES.get(tier);
        return rate != null && rate == 2 ? 1 : 0; //: rate == 2 true -> rate('silver')
    }

    static int total(List<Integer> amounts) {
        int sum = 0;
        for (int amount : amounts) {
            sum += amount;
        }
        return amounts.size() == 3 && sum == 9000 ? 1 : 0;
    }

    static int lookUp(Map<String, Long> ages) {
        return ages.getOrDefault("ada", 0L) == 1815 ? 1 : 0; //: ages.getOrDefault("ada", 0L) == 1815 true -> lookUp(['ada', 1815])
    }

    static int maybe(Optional<String> name) {
        if (name.isEmpty()) {
            return 0;
        }
        return name.map(String::length).orElse(0) == 7 ? 1 : 2;
    }

    static int lambda(int n) {
        IntPredicate magic = value -> value - n == 999;
        return magic.test(2 * n) ? 1 : 0; //: magic.test(2 * n) true -> lambda(999)
    }
}
