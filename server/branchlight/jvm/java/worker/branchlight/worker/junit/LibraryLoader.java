package branchlight.worker.junit;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The project's jars, kept warm from one run to the next.
 *
 * <p>On a real class path a library can see the project's classes and resources, so this loader passes such
 * requests down to the current run. The JVM remembers the answer for a class for ever; after that, this
 * loader is no good for another run.
 */
final class LibraryLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final List<String> key;
    private final Set<String> packages = new HashSet<>();
    private volatile ProjectLoader project;
    private volatile boolean tied;

    LibraryLoader(List<Path> jars, String resourcesVersion) {
        super(urls(jars), getSystemClassLoader());
        key = key(jars, resourcesVersion);
        jars.forEach(this::notePackages);
    }

    /** Libraries read their configuration from the project's resources just once, so those count too. */
    boolean suits(List<Path> jars, String resourcesVersion) {
        return !tied && key.equals(key(jars, resourcesVersion));
    }

    /** Whether this loader, or a library in it, may hold on to classes of the current run. */
    boolean isTied() {
        return tied;
    }

    void tie() {
        tied = true;
    }

    boolean sharesPackageWith(String classFile) {
        return packages.contains(packageOf(classFile));
    }

    /** Defines a project's class here, since only classes of one loader can share a package's secrets. */
    Class<?> adopt(String name, URL file) throws ClassNotFoundException {
        tied = true;
        synchronized (getClassLoadingLock(name)) {
            Class<?> type = findLoadedClass(name);
            if (type != null) {
                return type;
            }
            try (InputStream in = file.openStream()) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    void serve(ProjectLoader current) {
        project = current;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> type = findLoadedClass(name);
        if (type == null) {
            type = inJdk(name);
        }
        if (type == null && project.has(name)) {
            tied = true;
            return project.loadClass(name);
        }
        return type == null ? outsideProject(name) : type;
    }

    /** The jars come before the worker's own class path, where a -javaagent may have put one of them. */
    Class<?> outsideProject(String name) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> type = findLoadedClass(name);
            if (type != null) {
                return type;
            }
            try {
                return findClass(name);
            } catch (ClassNotFoundException notInJars) {
                try {
                    return getParent().loadClass(name);
                } catch (ClassNotFoundException nowhere) {
                    project.missed(name);
                    throw notInJars;
                }
            }
        }
    }

    static Class<?> inJdk(String name) {
        try {
            return getPlatformClassLoader().loadClass(name);
        } catch (ClassNotFoundException e) {
            return null;
        }
    }

    @Override
    public URL getResource(String name) {
        URL found = project.findResource(name);
        if (found == null) {
            found = findResource(name);
        }
        return found == null ? getParent().getResource(name) : found;
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> found = Collections.list(project.findResources(name));
        found.addAll(Collections.list(findResources(name)));
        found.addAll(Collections.list(getPlatformClassLoader().getResources(name)));
        return Collections.enumeration(found);
    }

    static URL[] urls(List<Path> entries) {
        URL[] urls = new URL[entries.size()];
        for (int i = 0; i < urls.length; i++) {
            try {
                urls[i] = entries.get(i).toFile().toURI().toURL();
            } catch (MalformedURLException e) {
                throw new UncheckedIOException(e);
            }
        }
        return urls;
    }

    private void notePackages(Path jar) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class") && !name.endsWith("-info.class"))
                    .forEach(name -> packages.add(packageOf(name)));
        } catch (IOException e) {
            // A folder, or a file that is no jar.
        }
    }

    private static String packageOf(String classFile) {
        return classFile.substring(0, classFile.lastIndexOf('/') + 1);
    }

    private static List<String> key(List<Path> jars, String resourcesVersion) {
        List<String> key = new ArrayList<>(List.of(resourcesVersion));
        for (Path jar : jars) {
            File file = jar.toFile();
            key.add(file + " " + file.length() + " " + file.lastModified());
        }
        return key;
    }
}
