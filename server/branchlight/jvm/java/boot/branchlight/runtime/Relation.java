package branchlight.runtime;

import java.util.Locale;

/** What a call in a condition asks of its two sides. {@code javac.Facts} says which a call is. */
enum Relation {
    EQUALS,
    EQUALS_IGNORING_CASE,
    STARTS_WITH,
    ENDS_WITH,
    /** Also an index of a string or a character. */
    CONTAINS,
    MATCHES,
    EMPTY,
    /** In a collection, or among a map's keys. */
    MEMBER,
    /** The result of compareTo or compare. */
    ORDER,
    DIGIT,
    LOWER_CASE,
    UPPER_CASE,
    SPACE;

    record Gap(double distance, Object left, Object right) {}

    private static final Relation[] ALL = values();

    /** Not valueOf, which reflects. */
    static Relation named(String name) {
        for (Relation relation : ALL) {
            if (relation.name().equals(name)) {
                return relation;
            }
        }
        return null;
    }

    /** How far the sides are from the other answer, given that the relation {@code holds} or does not. */
    Gap gap(Object left, Object right, boolean holds) {
        // Not a switch, whose table is a class that would be loaded in the middle of the user's code.
        if (this == EMPTY) {
            String text = Gaps.text(left);
            int size = text != null ? text.length() : Members.count(left);
            Object shown = text != null ? text : size < 0 ? null : (Object) size;
            return new Gap(Math.max(1, size), shown, text != null ? "" : (Object) 0);
        }
        if (this == MEMBER) {
            return holds ? new Gap(1, right, right) : Members.nearest(left, right);
        }
        if (ordinal() >= DIGIT.ordinal()) {
            return characterClass(left, holds);
        }
        if (this == CONTAINS && Gaps.isWhole(right) && Character.isValidCodePoint((int) Gaps.whole(right))) {
            return gap(left, Character.toString((int) Gaps.whole(right)), holds);
        }
        double distance = holds ? 1 : distance(left, right);
        return new Gap(distance > 0 ? distance : 1, left, right);
    }

    private double distance(Object left, Object right) {
        String text = Gaps.text(left);
        String part = Gaps.text(right);
        if (this == EQUALS || text == null || part == null) {
            return Gaps.between(left, right);
        }
        if (this == EQUALS_IGNORING_CASE && text.length() + part.length() < 1 << 12) {
            return Gaps.between(text.toLowerCase(Locale.ROOT), part.toLowerCase(Locale.ROOT));
        }
        if (this == STARTS_WITH || this == ENDS_WITH) {
            int start = this == ENDS_WITH ? Math.max(0, text.length() - part.length()) : 0;
            return Gaps.window(text, start, part);
        }
        return this == MATCHES ? 1 : this == CONTAINS ? Gaps.search(text, part) : Gaps.between(text, part);
    }

    private Gap characterClass(Object side, boolean holds) {
        if (!Gaps.isWhole(side)) {
            return new Gap(1, null, null);
        }
        long code = Gaps.whole(side);
        char first = this == DIGIT ? '0' : this == LOWER_CASE ? 'a' : this == UPPER_CASE ? 'A' : ' ';
        char last = this == DIGIT ? '9' : this == LOWER_CASE ? 'z' : this == UPPER_CASE ? 'Z' : ' ';
        char wanted = holds ? '-' : (char) Math.max(first, Math.min(last, code));
        Object shown = code == (char) code ? (Object) (char) code : side;
        return new Gap(holds ? 1 : Gaps.between(code, wanted), shown, wanted);
    }
}
