package faults;

public final class Versions {
    private Versions() {}

    /**
     * Orders two version numbers, given as their components. Missing components count as zero: 1.2 and 1.2.0
     * are the same version.
     *
     * @return -1, 0 or 1 as the left version is older than, the same as, or newer than the right
     */
    public static int compare(int[] left, int[] right) {
        for (int i = 0; i < Math.max(left.length, right.length); i++) {
            int mine = i < left.length ? left[i] : 0;
            int theirs = i < right.length ? right[i] : 0;
            if (mine != theirs) {
                return mine < theirs ? -1 : 1;
            }
        }
        return 0;
    }
}
