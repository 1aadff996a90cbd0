package branchlight.runtime;

import java.util.Arrays;

/** The first branch probes that a run took, in order. */
final class Trace {
    private final int[] ids;
    private int size;
    private boolean cut;

    Trace(int limit) {
        ids = new int[limit];
    }

    synchronized void add(int id) {
        if (cut || size == ids.length) {
            cut = true;
        } else {
            ids[size++] = id;
        }
    }

    /** Takes back the latest {@code id}. A record's accessors may have added others after it. */
    synchronized void retract(int id) {
        for (int place = size - 1; place >= 0 && !cut; place--) {
            if (ids[place] == id) {
                System.arraycopy(ids, place + 1, ids, place, --size - place);
                return;
            }
        }
    }

    synchronized int[] ids() {
        return Arrays.copyOf(ids, size);
    }
}
