package branchlight.worker.javac;

import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import branchlight.worker.bytecode.ClassPatcher;
import branchlight.worker.bytecode.Instruction;
import branchlight.worker.bytecode.MethodCode;
import branchlight.worker.bytecode.Reference;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** For each method of another class that some classes call: what it, and what it calls in turn, looks at. */
public final class ReadCallees implements Operation {
    private static final int DEPTH = 3;
    private static final int MOST_METHODS = 24;

    @Override
    public Map<String, Object> run(Arguments arguments, Consumer<Map<String, Object>> events) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path entry : arguments.paths("entries")) {
            urls.add(entry.toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
            ClassFiles files = new ClassFiles(loader);
            List<String> callers = arguments.strings("names").stream().map(n -> n.replace('.', '/')).toList();
            Set<Reference> called = new LinkedHashSet<>();
            for (String caller : callers) {
                for (MethodCode code : files.read(caller).methods()) {
                    code.instructions.stream().filter(Instruction::calls).forEach(i -> called.add(i.reference()));
                }
            }
            called.removeIf(method -> callers.contains(method.owner()) || files.bodies(method).isEmpty());
            return Map.of("callees", called.stream().map(method -> summary(method, files)).toList());
        }
    }

    private static Map<String, Object> summary(Reference start, ClassFiles files) {
        Set<String> names = new LinkedHashSet<>();
        Set<String> strings = new LinkedHashSet<>();
        Set<String> tested = new LinkedHashSet<>();
        Set<Reference> seen = new LinkedHashSet<>(List.of(start));
        List<Reference> level = List.of(start);
        for (int depth = 0; depth < DEPTH; depth++) {
            List<Reference> next = new ArrayList<>();
            for (MethodCode code : level.stream().flatMap(method -> files.bodies(method).stream()).toList()) {
                for (Instruction instruction : code.instructions) {
                    Reference used = instruction.reference();
                    if (used != null && !instruction.stores() && !used.owner().startsWith("java/")) {
                        names.add(used.name());
                        if (instruction.calls() && seen.size() < MOST_METHODS && seen.add(used)) {
                            next.add(used);
                        }
                    }
                    instruction.string().ifPresent(strings::add);
                    instruction.testedClass().ifPresent(name -> tested.add(name.replace('/', '.')));
                }
            }
            level = next;
        }
        return Map.of("owner", start.owner().replace('/', '.'), "name", start.name(),
                "names", names, "strings", strings, "tested", tested);
    }

    private record ClassFile(String superclass, List<MethodCode> methods) {}

    private static final class ClassFiles {
        private static final ClassFile NONE = new ClassFile(null, List.of());

        private final ClassLoader loader;
        private final Map<String, ClassFile> known = new HashMap<>();

        ClassFiles(ClassLoader loader) {
            this.loader = loader;
        }

        /** The method's own code, which may be inherited, and that of its lambdas. */
        List<MethodCode> bodies(Reference method) {
            for (ClassFile file = read(method.owner()); file != NONE; file = read(file.superclass())) {
                List<MethodCode> found = file.methods().stream().filter(code -> isOf(code, method)).toList();
                if (!found.isEmpty()) {
                    return found;
                }
            }
            return List.of();
        }

        ClassFile read(String name) {
            return name == null || name.startsWith("java/") ? NONE : known.computeIfAbsent(name, this::parse);
        }

        private ClassFile parse(String name) {
            try (InputStream in = loader.getResourceAsStream(name + ".class")) {
                if (in == null) {
                    return NONE;
                }
                byte[] bytes = in.readAllBytes();
                return new ClassFile(ClassPatcher.superclass(bytes), ClassPatcher.methods(bytes));
            } catch (IOException | RuntimeException unreadable) {
                return NONE; // this only steers the search
            }
        }

        private static boolean isOf(MethodCode code, Reference method) {
            Reference own = code.method;
            return own.name().equals(method.name()) && own.descriptor().equals(method.descriptor())
                    || own.name().startsWith("lambda$" + method.name() + "$");
        }
    }
}
