package faults;

public final class FileExtensions {
    private FileExtensions() {}

    /**
     * Gets the extension of a file name, which is the text after the last dot.
     * <pre>
     * notes.txt      --&gt; "txt"
     * backup.tar.gz  --&gt; "gz"
     * README         --&gt; ""
     * </pre>
     *
     * @param name the file name, without folders
     * @return the extension, or an empty string if there is none, or {@code null} if the name is {@code null}
     */
    public static String extension(String name) {
        if (name == null) {
            return null;
        }
        int dot = name.lastIndexOf('.');
        return dot < 0 ? "" : name.substring(dot + 1);
    }
}
