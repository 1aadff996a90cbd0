package branchlight.worker.guard;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The working directory, the home folder and java.io.tmpdir, which are empty here and not for a real test.
 * Code that deletes a file only if it finds it would seem harmless, so what it looks for is put there.
 */
public final class Surroundings {
    private static final int MOST_PATHS = 20;
    private static final Map<String, Path> FOLDERS = Map.of(
            "work", Path.of("").toAbsolutePath(),
            "home", Path.of(System.getProperty("user.home")),
            "temp", Path.of(System.getProperty("java.io.tmpdir")));

    private Surroundings() {}

    static void addTo(JdkPatches jdk) {
        String provider = "sun/nio/fs/*FileSystemProvider ";
        jdk.onEntry("java/io/File exists isFile isDirectory canRead canWrite length lastModified",
                call -> note(call[0], false));
        jdk.onEntry("java/io/File list listFiles", call -> note(call[0], true));
        jdk.onEntry("java/io/FileInputStream open", call -> note(call[1], false));
        jdk.onEntry(provider + "newDirectoryStream", call -> note(call[1], true));
        jdk.onEntry(provider + "checkAccess readAttributes readAttributesIfExists exists isDirectory "
                + "isRegularFile isReadable newByteChannel newFileChannel", call -> note(call[1], false))
                .optional();
    }

    /** Each path as the name of its folder, "work", "home" or "temp", and the rest. */
    public static List<List<String>> describe(Collection<Path> paths) {
        List<List<String>> described = new ArrayList<>();
        FOLDERS.forEach((name, folder) -> paths.stream()
                .filter(path -> path.startsWith(folder))
                .forEach(path -> described.add(List.of(name, folder.relativize(path).toString()))));
        return described;
    }

    /** Makes each path an empty file, or a folder with a file in it. Call between attempts. */
    public static void plant(Collection<Path> paths, boolean asFolders) {
        Guard.housekeep(() -> paths.stream().sorted(Comparator.reverseOrder()).forEach(path -> {
            try {
                Path file = asFolders || Files.isDirectory(path) ? path.resolve("a.txt") : path;
                Files.createDirectories(file.getParent());
                Files.createFile(file);
            } catch (IOException e) {
                // No file can have this name, here or anywhere.
            }
        }));
    }

    public static void clear() {
        Guard.housekeep(() -> FOLDERS.values().forEach(folder -> {
            try (Stream<Path> all = Files.walk(folder)) {
                all.skip(1).sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
    }

    private static void note(Object file, boolean listing) {
        Variation variation = Variation.current();
        Attempt attempt = Attempt.ofThisThread();
        Path given = variation == null || attempt == null ? null : FileRules.path(file);
        if (given == null || variation.lookedAt.size() >= MOST_PATHS) {
            return;
        }
        Path path = given.toAbsolutePath().normalize();
        for (Path folder : FOLDERS.values()) {
            boolean within = path.startsWith(folder) && (listing || !path.equals(folder));
            if (within && !attempt.scratch.holds(path)) {
                variation.lookedAt.add(path);
            }
        }
    }
}
