package faults;

public final class SortedSearch {
    private SortedSearch() {}

    /**
     * Looks for a key in an ascending array by repeated halving.
     *
     * @param sorted values in ascending order, without duplicates
     * @param key the value sought
     * @return the index of the key, or -1 if the array does not contain it
     * @throws NullPointerException if {@code sorted} is null
     */
    public static int indexOf(int[] sorted, int key) {
        int low = 0;
        int high = sorted.length - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < key) {
                low = middle + 1;
            } else if (sorted[middle] > key) {
                high = middle - 1;
            } else {
                return middle;
            }
        }
        return -1;
    }
}
