package branchlight.runtime;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The least distance to each watched probe.
 *
 * <p>It takes no lock. Threads that race, or a call that recurses between its two sides, can spoil a
 * distance, which is only a hint; they cannot spoil a hit.
 */
final class Watch {
    private static final double UNREACHED = Double.POSITIVE_INFINITY;

    /** Null for a probe that is not watched. */
    private final Goal[] goals;
    private final List<Goal> watched = new ArrayList<>();

    private static final class Goal {
        final int id;
        double distance = UNREACHED;
        Object left;
        Object right;
        /** The call that the condition is evaluating now. */
        Relation relation;
        Object receiver;
        Object argument;
        /** Kept by a switch's first watched arm. */
        Labels labels;

        Goal(int id) {
            this.id = id;
        }
    }

    static {
        // A class whose initialiser overflowed the stack, deep in the user's recursion, would fail for good.
        Relation.MEMBER.gap(List.of("a"), "b", false);
    }

    Watch(BitSet ids, int count) {
        goals = new Goal[count];
        for (int id = ids.nextSetBit(0); id >= 0 && id < count; id = ids.nextSetBit(id + 1)) {
            goals[id] = new Goal(id);
            watched.add(goals[id]);
        }
    }

    List<P.Miss> drain() {
        List<P.Miss> misses = new ArrayList<>();
        for (Goal goal : watched) {
            if (goal.distance > 0 && goal.distance < UNREACHED) {
                misses.add(new P.Miss(goal.id, goal.distance, goal.left, goal.right));
            }
            goal.distance = UNREACHED;
            goal.relation = null;
            goal.left = goal.right = goal.receiver = goal.argument = null;
        }
        return misses;
    }

    void taken(int id) {
        Goal goal = open(id);
        if (goal != null) {
            goal.distance = 0;
        }
    }

    void offer(int id, double distance, Object left, Object right) {
        Goal goal = open(id);
        if (goal != null) {
            offer(goal, distance, left, right);
        }
    }

    void left(int id, String relation, Object side) {
        for (int outcome = id; outcome <= id + 1; outcome++) {
            Goal goal = open(outcome);
            if (goal != null) {
                goal.relation = Relation.named(relation);
                goal.receiver = side;
                goal.argument = null;
            }
        }
    }

    void right(int id, Object side) {
        for (int outcome = id; outcome <= id + 1; outcome++) {
            Goal goal = open(outcome);
            if (goal != null) {
                goal.argument = side;
            }
        }
    }

    void condition(int id, boolean value) {
        Goal goal = missed(id, value);
        if (goal == null) {
            return;
        }
        Relation relation = goal.relation;
        if (relation == null) {
            offer(goal, 1, null, null);
        } else {
            Relation.Gap gap = relation.gap(goal.receiver, goal.argument, value);
            offer(goal, gap.distance(), gap.left(), gap.right());
        }
    }

    void wholeNumbers(int id, boolean value, int comparison, long a, long b) {
        Goal goal = missed(id, value);
        if (goal == null) {
            return;
        }
        int wanted = value ? ~comparison : comparison;
        double distance = Gaps.between(a, b) + ((wanted & P.EQUAL) == 0 ? 1 : 0);
        Relation relation = goal.relation;
        if (relation == Relation.ORDER) { // only the sign of compareTo means anything
            Object left = goal.receiver;
            Object right = goal.argument;
            offer(goal, Gaps.between(left, right) + ((wanted & P.EQUAL) == 0 ? 1 : 0), left, right);
        } else if (relation != null) { // an index, or -1
            Relation.Gap gap = relation.gap(goal.receiver, goal.argument, a >= 0 && b >= 0);
            double search = a < 0 && b < 0 || a >= 0 && b >= 0 ? 0 : gap.distance();
            offer(goal, distance + search, gap.left(), gap.right());
        } else if (distance < goal.distance) {
            boolean chars = (comparison & P.CHARS) != 0 && a == (char) a && b == (char) b;
            offer(goal, distance, chars ? (Object) (char) a : a, chars ? (Object) (char) b : b);
        }
    }

    void fractions(int id, boolean value, double a, double b) {
        Goal goal = missed(id, value);
        if (goal != null) {
            offer(goal, Gaps.between(a, b), a, b);
        }
    }

    void identities(int id, boolean value, Object a, Object b) {
        Goal goal = missed(id, value);
        if (goal != null) {
            offer(goal, a == b || a == null || b == null ? 1 : Math.max(1, Gaps.between(a, b)), a, b);
        }
    }

    void selector(int first, int arms, String table, Object selector) {
        Labels labels = null;
        for (int arm = 0; arm < arms; arm++) {
            Goal goal = open(first + arm);
            if (goal == null) {
                continue;
            }
            if (labels == null) {
                labels = goal.labels == null ? new Labels(table, arms) : goal.labels;
                goal.labels = labels;
            }
            Relation.Gap gap = labels.gap(arm, selector);
            offer(goal, gap.distance(), gap.left(), gap.right());
        }
    }

    /** The outcome that a condition did not have, if that is still sought. */
    private Goal missed(int id, boolean value) {
        return open(value ? id + 1 : id);
    }

    private Goal open(int id) {
        Goal goal = id < goals.length ? goals[id] : null;
        return goal == null || goal.distance == 0 ? null : goal;
    }

    private static void offer(Goal goal, double gap, Object left, Object right) {
        double distance = gap < Gaps.FAR ? Math.max(gap, Gaps.NEAR) : Gaps.FAR;
        if (distance < goal.distance) {
            goal.distance = distance;
            goal.left = Gaps.shown(left);
            goal.right = Gaps.shown(right);
        }
    }
}
