package branchlight.worker.javac;

import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Skims the class files of one folder or jar, for the questions that javac cannot answer: what extends a
 * type, what yields one, and who calls it. Only the constant pool and the member tables are read.
 */
public final class IndexClasses implements Operation {
    private static final int SYNTHETIC = 0x1000;
    private static final int LONGEST_STRING = 120;

    @Override
    public Map<String, Object> run(Arguments arguments, Consumer<Map<String, Object>> events) throws IOException {
        Path entry = Path.of(arguments.string("entry"));
        Map<String, Object> classes = new TreeMap<>();
        if (Files.isDirectory(entry)) {
            try (Stream<Path> files = Files.walk(entry)) {
                for (Path file : files.filter(path -> isClass(path.toString())).toList()) {
                    skim(Files.newInputStream(file), classes);
                }
            }
        } else if (entry.toString().endsWith(".jar") && Files.isRegularFile(entry)) {
            try (ZipFile jar = new ZipFile(entry.toFile())) {
                for (ZipEntry file : Collections.list(jar.entries())) {
                    if (isClass(file.getName()) && !file.getName().startsWith("META-INF/")) {
                        skim(jar.getInputStream(file), classes);
                    }
                }
            }
        }
        return Map.of("classes", classes);
    }

    private static boolean isClass(String name) {
        return name.endsWith(".class") && !name.endsWith("-info.class");
    }

    private static void skim(InputStream stream, Map<String, Object> classes) {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(stream))) {
            in.skipNBytes(8);
            Pool pool = new Pool(in);
            in.skipNBytes(2);
            String name = pool.className(in.readUnsignedShort());
            List<String> supertypes = new ArrayList<>();
            int superclass = in.readUnsignedShort();
            if (superclass != 0) {
                supertypes.add(pool.className(superclass));
            }
            for (int left = in.readUnsignedShort(); left > 0; left--) {
                supertypes.add(pool.className(in.readUnsignedShort()));
            }
            Set<String> yields = new LinkedHashSet<>();
            readMembers(in, pool, yields);
            readMembers(in, pool, yields);
            classes.put(name, Map.of("supertypes", supertypes, "yields", yields,
                    "calls", pool.calledClasses(), "strings", pool.strings(), "mentions", pool.classes()));
        } catch (IOException | RuntimeException unreadable) {
            // The index only suggests; a class file that cannot be skimmed suggests nothing.
        }
    }

    private static void readMembers(DataInputStream in, Pool pool, Set<String> yields) throws IOException {
        for (int left = in.readUnsignedShort(); left > 0; left--) {
            int flags = in.readUnsignedShort();
            in.skipNBytes(2);
            String descriptor = pool.texts[in.readUnsignedShort()];
            String type = descriptor.substring(descriptor.indexOf(')') + 1);
            if ((flags & (Modifier.PRIVATE | SYNTHETIC)) == 0 && type.startsWith("L") && !type.startsWith("Ljava/")) {
                yields.add(type.substring(1, type.length() - 1).replace('/', '.'));
            }
            for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
                in.skipNBytes(2);
                in.skipNBytes(in.readInt());
            }
        }
    }

    /** A constant pool (JVMS 4.4), keeping each entry's tag, its text and its first reference. */
    private static final class Pool {
        private static final int UTF8 = 1;
        private static final int CLASS = 7;
        private static final int STRING = 8;
        private static final int METHOD = 10;
        private static final int INTERFACE_METHOD = 11;

        final String[] texts;
        private final int[] tags;
        private final int[] references;

        Pool(DataInputStream in) throws IOException {
            int size = in.readUnsignedShort();
            texts = new String[size];
            tags = new int[size];
            references = new int[size];
            for (int i = 1; i < size; i++) {
                tags[i] = in.readUnsignedByte();
                switch (tags[i]) {
                    case UTF8 -> texts[i] = in.readUTF();
                    case CLASS, STRING, 16, 19, 20 -> references[i] = in.readUnsignedShort();
                    case 3, 4, 9, METHOD, INTERFACE_METHOD, 12, 17, 18 -> references[i] = in.readInt() >>> 16;
                    case 15 -> in.skipNBytes(3);
                    case 5, 6 -> { // a long or a double, which takes two places
                        in.skipNBytes(8);
                        i++;
                    }
                    default -> throw new IOException("unknown constant tag " + tags[i]);
                }
            }
        }

        String className(int index) {
            return texts[references[index]].replace('/', '.');
        }

        Set<String> classes() {
            Set<String> names = new LinkedHashSet<>();
            for (int i = 1; i < tags.length; i++) {
                if (tags[i] == CLASS && !className(i).startsWith("[")) {
                    names.add(className(i));
                }
            }
            return names;
        }

        Set<String> calledClasses() {
            Set<String> names = new LinkedHashSet<>();
            for (int i = 1; i < tags.length; i++) {
                if ((tags[i] == METHOD || tags[i] == INTERFACE_METHOD)
                        && !className(references[i]).startsWith("java.")) {
                    names.add(className(references[i]));
                }
            }
            return names;
        }

        List<String> strings() {
            List<String> strings = new ArrayList<>();
            for (int i = 1; i < tags.length; i++) {
                if (tags[i] == STRING && texts[references[i]].length() <= LONGEST_STRING) {
                    strings.add(texts[references[i]]);
                }
            }
            return strings;
        }
    }
}
