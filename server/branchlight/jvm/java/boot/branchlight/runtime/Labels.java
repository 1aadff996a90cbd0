package branchlight.runtime;

import java.util.ArrayList;
import java.util.List;

/** The constant labels of a switch. */
final class Labels {
    private final List<List<String>> byArm = new ArrayList<>();

    /** For each label, the table has "arm,length," and then a number, a string or an enum constant's name. */
    Labels(String table, int arms) {
        for (int arm = 0; arm < arms; arm++) {
            byArm.add(new ArrayList<>());
        }
        for (int at = 0; at < table.length(); ) {
            int comma = table.indexOf(',', at);
            int start = table.indexOf(',', comma + 1) + 1;
            int end = start + Integer.parseInt(table, comma + 1, start - 1, 10);
            byArm.get(Integer.parseInt(table, at, comma, 10)).add(table.substring(start, end));
            at = end;
        }
    }

    /** To the arm's nearest label. A default or a pattern has none, and is 1 away. */
    Relation.Gap gap(int arm, Object selector) {
        double least = 1;
        Object nearest = null;
        for (String text : byArm.get(arm)) {
            Object label = text;
            if (Gaps.isWhole(selector)) {
                long number = Long.parseLong(text);
                label = selector instanceof Character ? (Object) (char) number : number;
            }
            double gap = selector instanceof Enum ? 1 : Gaps.between(selector, label);
            if (nearest == null || gap < least) {
                least = gap;
                nearest = label;
            }
        }
        return new Relation.Gap(least, selector, nearest);
    }
}
