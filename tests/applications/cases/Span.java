package cases;

public final class Span {
    public static final Span ZERO = new Span(0);

    private final int days;

    private Span(int days) {
        this.days = days;
    }

    public static Span ofDays(int days) {
        return days == 0 ? ZERO : new Span(days);
    }

    public Span times(int factor) {
        return ofDays(days * factor);
    }

    public int getDays() {
        return days;
    }
}
