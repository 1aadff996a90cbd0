package modern;

import module java.base;

/** Valid Java that tree-sitter-java rejects. 🎨 */
public class Drawing extends AtomicInteger {
    @Target(ElementType.TYPE_USE)
    @interface Sorted {}

    public Drawing(int layers) {
        if (layers < 0) {
            throw new IllegalArgumentException("layers");
        }
        super(layers);
    }

    public static int width(Shape shape) {
        return switch (shape) {
            case Shape.Circle(var radius) when radius > 40 -> 80;
            case Shape.Circle(var radius) -> 2 * radius;
            case Shape.Square _, Shape.Dot _ -> 1;
        };
    }

    public static int least(int @Sorted ... sizes) {
        return sizes.length == 0 ? -1 : sizes[0];
    }

    public static String face(int mood) {
        \u0069f (mood \u003e 7) {
            return "😀";
        }
        return "-";
    }

    public static int 𝑓(int π) {
        return π > 3 ? 1 : 0;
    }
}
