package kinds.other;

public class Shapes {
    public interface Shape {
        int corners();
    }

    static class Square implements Shape {
        @Override
        public int corners() {
            return 4;
        }
    }

    public static Square square() {
        return new Square();
    }
}
