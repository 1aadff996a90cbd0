package faults;

import java.util.Optional;

interface Titles {
    /**
     * Looks up a title by its position, counting from zero.
     *
     * @param index any number; one that is out of range is not an error
     * @return the title, or an empty Optional if there is none at that position
     */
    Optional<String> titleAt(int index);
}

public class Playlist implements Titles {
    private final String[] titles;

    public Playlist(String... titles) {
        this.titles = titles.clone();
    }

    /** {@inheritDoc} */
    @Override
    public Optional<String> titleAt(int index) {
        if (index < 0 || index >= titles.length) {
            return Optional.empty();
        }
        return Optional.ofNullable(titles[index]);
    }
}
