package branchlight.worker.junit;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** The tests worker's system class loader, so that ClassLoader.getSystemResource sees the project. */
public final class SystemLoader extends URLClassLoader {
    private static volatile List<URLClassLoader> current = List.of();

    public SystemLoader(ClassLoader parent) {
        super(new URL[0], parent);
    }

    static void serve(ProjectLoader project, LibraryLoader libraries) {
        current = List.of(project, libraries);
    }

    @Override
    public URL findResource(String name) {
        for (URLClassLoader loader : current) {
            URL found = loader.findResource(name);
            if (found != null) {
                return found;
            }
        }
        return super.findResource(name);
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        List<URL> found = new ArrayList<>();
        // The JDK would load the providers that it finds through this loader, which has no such classes.
        if (!name.startsWith("META-INF/services/")) {
            for (URLClassLoader loader : current) {
                found.addAll(Collections.list(loader.findResources(name)));
            }
        }
        found.addAll(Collections.list(super.findResources(name)));
        return Collections.enumeration(found);
    }

    /** The JVM calls this to add an agent's jar, such as Mockito's. */
    void appendToClassPathForInstrumentation(String jar) throws IOException {
        addURL(new File(jar).toURI().toURL());
    }
}
