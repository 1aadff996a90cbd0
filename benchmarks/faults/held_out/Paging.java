package faults;

public final class Paging {
    private Paging() {}

    /**
     * How many pages it takes to show all the items. A partly filled last page counts as a page.
     *
     * @param items number of items, zero or more
     * @param pageSize items on a full page
     * @return the number of pages; 0 if there are no items
     * @throws IllegalArgumentException when {@code items} is negative or {@code pageSize} is not positive
     */
    public static int pageCount(int items, int pageSize) {
        if (items < 0 || pageSize <= 0) {
            throw new IllegalArgumentException("items=" + items + ", pageSize=" + pageSize);
        }
        if (items == 0) {
            return 0;
        }
        return items / pageSize + (items % pageSize == 0 ? 0 : 1);
    }
}
