package post;

public interface Counter {
    /** Returns -1 if {@code slot} is 4 or more. */
    int badShelf(int slot);
}
