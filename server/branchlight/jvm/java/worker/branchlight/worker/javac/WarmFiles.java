package branchlight.worker.javac;

import branchlight.worker.Arguments;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** The files of one run of javac. Indexing jars and loading processors is slow, so both are kept. */
final class WarmFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private static final int KEPT = 6;
    private static final Map<List<String>, Shared> RECENT = new LinkedHashMap<>(16, 0.75f, true);

    private final ClassLoader processors;
    private final Map<String, FileObject> written = new LinkedHashMap<>();

    private record Shared(StandardJavaFileManager manager, URLClassLoader processors) {}

    private WarmFiles(Shared shared) {
        super(shared.manager());
        // javac closes a loader that can be closed, so it gets a child of ours.
        processors = new ClassLoader(shared.processors()) {};
    }

    static WarmFiles of(Arguments arguments, List<String> options) throws IOException {
        // A file manager remembers that a path was missing, so it never hears of one.
        List<Path> classpath = arguments.paths("classpath").stream().filter(Files::exists).toList();
        List<Path> processors = arguments.paths("processors");
        Shared shared = shared(classpath, processors, options);
        String given = arguments.string("output");
        Path output = Files.createDirectories(Path.of(given == null ? "unwanted" : given));
        Path generated = Files.createDirectories(Path.of("generated"));
        StandardJavaFileManager manager = shared.manager();
        manager.setLocationFromPaths(StandardLocation.CLASS_PATH, classpath);
        manager.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        manager.setLocationFromPaths(StandardLocation.ANNOTATION_PROCESSOR_PATH, processors);
        manager.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(output));
        manager.setLocationFromPaths(StandardLocation.SOURCE_OUTPUT, List.of(generated));
        return new WarmFiles(shared);
    }

    private static Shared shared(List<Path> classpath, List<Path> processors, List<String> options)
            throws IOException {
        List<String> key = new ArrayList<>(options);
        classpath.stream().filter(Files::isRegularFile).forEach(jar -> key.add(stamp(jar.toFile())));
        processors.forEach(entry -> key.add("processor " + stamp(entry.toFile())));
        if (!RECENT.containsKey(key)) {
            if (RECENT.size() == KEPT) {
                Shared oldest = RECENT.remove(RECENT.keySet().iterator().next());
                oldest.manager().close();
                oldest.processors().close();
            }
            URL[] urls = new URL[processors.size()];
            for (int i = 0; i < urls.length; i++) {
                urls[i] = processors.get(i).toUri().toURL();
            }
            StandardJavaFileManager manager = ToolProvider.getSystemJavaCompiler()
                    .getStandardFileManager(ignored -> {}, Locale.ROOT, StandardCharsets.UTF_8);
            RECENT.put(key, new Shared(manager, new URLClassLoader(urls, WarmFiles.class.getClassLoader())));
        }
        return RECENT.get(key);
    }

    private static String stamp(File file) {
        return file + " " + file.length() + " " + file.lastModified();
    }

    Map<String, FileObject> written() {
        return written;
    }

    @Override
    public ClassLoader getClassLoader(Location location) {
        return processors;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String className, JavaFileObject.Kind kind, FileObject source)
            throws IOException {
        if (kind == JavaFileObject.Kind.CLASS) {
            written.put(className, source);
        }
        return super.getJavaFileForOutput(location, className, kind, null);
    }
}
