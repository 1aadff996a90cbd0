package branchlight.runtime;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Looks into those collections of the JDK that hold their own members: a view may lead to a user's class. */
final class Members {
    private static final int MOST_READ = 256;
    private static final Set<String> SELF_CONTAINED = Set.of(
            "java.util.ArrayDeque",
            "java.util.ArrayList",
            "java.util.Arrays$ArrayList",
            "java.util.Collections$EmptyList",
            "java.util.Collections$EmptyMap",
            "java.util.Collections$EmptySet",
            "java.util.Collections$SingletonList",
            "java.util.Collections$SingletonMap",
            "java.util.Collections$SingletonSet",
            "java.util.EnumMap",
            "java.util.HashMap",
            "java.util.HashMap$KeySet",
            "java.util.HashMap$Values",
            "java.util.HashSet",
            "java.util.IdentityHashMap",
            "java.util.ImmutableCollections$List12",
            "java.util.ImmutableCollections$ListN",
            "java.util.ImmutableCollections$Map1",
            "java.util.ImmutableCollections$MapN",
            "java.util.ImmutableCollections$Set12",
            "java.util.ImmutableCollections$SetN",
            "java.util.JumboEnumSet",
            "java.util.LinkedHashMap",
            "java.util.LinkedHashSet",
            "java.util.LinkedList",
            "java.util.PriorityQueue",
            "java.util.RegularEnumSet",
            "java.util.Stack",
            "java.util.TreeMap",
            "java.util.Vector",
            "java.util.concurrent.ConcurrentHashMap",
            "java.util.concurrent.CopyOnWriteArrayList");

    private Members() {}

    /** The size, or -1 where it is not safe to ask. */
    static int count(Object container) {
        if (!isSelfContained(container)) {
            return -1;
        }
        return container instanceof Map<?, ?> map ? map.size() : ((Collection<?>) container).size();
    }

    /** The sought value and the member nearest to it. Any member is nearer than none. */
    static Relation.Gap nearest(Object container, Object sought) {
        // A TreeSet may be a range of another, and then compares as it iterates. In natural order, and having
        // just been searched for a plain value, it compares only plain values.
        boolean plainTree = container instanceof TreeSet<?> tree
                && tree.getClass() == TreeSet.class
                && (sought instanceof String || Gaps.isWhole(sought))
                && tree.comparator() == null;
        if (!plainTree && !isSelfContained(container)) {
            return new Relation.Gap(1, sought, null);
        }
        double least = Double.POSITIVE_INFINITY;
        Object nearest = null;
        try {
            int read = 0;
            Collection<?> all = container instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) container;
            for (Object member : all) {
                double gap = Gaps.between(sought, member);
                if (gap < least || gap == least && precedes(member, nearest)) {
                    least = gap;
                    nearest = member;
                }
                if (++read == MOST_READ) {
                    break;
                }
            }
        } catch (RuntimeException changedByAnotherThread) {
            return new Relation.Gap(1, sought, null);
        }
        return new Relation.Gap(least > 0 ? least : 1, sought, nearest);
    }

    /** Breaks a tie, since the order of a set can differ from one JVM to the next. */
    private static boolean precedes(Object a, Object b) {
        return String.valueOf(Gaps.shown(a)).compareTo(String.valueOf(Gaps.shown(b))) < 0;
    }

    private static boolean isSelfContained(Object container) {
        return container != null && SELF_CONTAINED.contains(container.getClass().getName());
    }
}
