package branchlight.worker.javac;

import branchlight.worker.Arguments;
import branchlight.worker.Operation;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/**
 * Exports one source's attributed tree: {@code classes}, {@code symbols} and the offsets of {@code errors}.
 *
 * <p>A node has its {@code kind}, {@code start} and {@code end}, its erased {@code type}, the index of its
 * {@code symbol}, and {@code parts} named after the getters of its {@code com.sun.source.tree} interface.
 * Those are found by reflection, so that syntax newer than the JDK that we must compile on comes through.
 */
public final class TypedTree implements Operation {
    private static final Set<String> UNUSED = Set.of(
            "getKind", "getModifiers", "getTypeArguments", "getTypeParameters", "getThrows", "getAnnotations",
            "getDimAnnotations", "getReturnType", "getReceiverParameter", "getNameExpression",
            "getExtendsClause", "getImplementsClause", "getPermitsClause", "getDefaultValue",
            "getExpressions", "getErrorTrees", "getSimpleName");

    private final Map<Tree.Kind, List<Method>> getters = new EnumMap<>(Tree.Kind.class);

    @Override
    public Map<String, Object> run(Arguments arguments, Consumer<Map<String, Object>> events)
            throws IOException, ReflectiveOperationException {
        Javac javac = new Javac(arguments);
        CompilationUnitTree unit = javac.analyze().get(0);
        Export export = new Export(javac, unit);
        Object classes = export.part(new TreePath(unit), unit.getTypeDecls());
        List<Object> errors = javac.errors().stream().map(error -> error.get("offset")).toList();
        return Map.of("classes", classes, "symbols", export.symbols, "errors", errors);
    }

    private List<Method> gettersOf(Tree.Kind kind) {
        return getters.computeIfAbsent(kind, key -> key.asInterface() == null
                ? List.of()
                : Arrays.stream(key.asInterface().getMethods())
                        .filter(method -> method.getName().startsWith("get"))
                        .filter(method -> !UNUSED.contains(method.getName()))
                        .filter(method -> !method.isAnnotationPresent(Deprecated.class))
                        .sorted(Comparator.comparing(Method::getName))
                        .toList());
    }

    private final class Export {
        final List<Map<String, Object>> symbols = new ArrayList<>();
        private final Map<Element, Integer> indexes = new HashMap<>();
        private final CompilationUnitTree unit;
        private final Trees trees;
        private final Types types;
        private final TypeJson json;

        Export(Javac javac, CompilationUnitTree unit) {
            this.unit = unit;
            trees = Trees.instance(javac.task());
            types = javac.task().getTypes();
            json = new TypeJson(javac.task().getElements(), types);
        }

        Object part(TreePath parent, Object value) throws ReflectiveOperationException {
            if (value instanceof Tree tree) {
                return node(new TreePath(parent, tree));
            }
            if (value instanceof List<?> list) {
                List<Object> nodes = new ArrayList<>();
                for (Object item : list) {
                    nodes.add(part(parent, item));
                }
                return nodes;
            }
            return value instanceof Name ? value.toString() : null;
        }

        private Map<String, Object> node(TreePath path) throws ReflectiveOperationException {
            Tree tree = path.getLeaf();
            Map<String, Object> node = new LinkedHashMap<>();
            node.put("kind", tree.getKind().name());
            node.put("start", trees.getSourcePositions().getStartPosition(unit, tree));
            node.put("end", trees.getSourcePositions().getEndPosition(unit, tree));
            if (tree instanceof ExpressionTree || tree.getKind().name().endsWith("_TYPE")) {
                node.put("type", erased(trees.getTypeMirror(path)));
            }
            if (tree instanceof LiteralTree literal) {
                node.put("value", literal.getValue());
                return node;
            }
            Element element = trees.getElement(path);
            if (element != null) {
                node.put("symbol", indexes.computeIfAbsent(element, this::addSymbol));
            }
            if (element instanceof ExecutableElement callee && spreads(path, callee)
                    || tree instanceof BlockTree block && block.isStatic()) {
                node.put("value", true);
            }
            Map<String, Object> parts = new LinkedHashMap<>();
            for (Method getter : gettersOf(tree.getKind())) {
                Object part = part(path, getter.invoke(tree));
                if (part != null) {
                    String name = getter.getName();
                    parts.put(Character.toLowerCase(name.charAt(3)) + name.substring(4), part);
                }
            }
            node.put("parts", parts);
            return node;
        }

        /** Whether a call's last arguments are to be gathered into an array. */
        private boolean spreads(TreePath path, ExecutableElement callee) {
            List<? extends ExpressionTree> given = path.getLeaf() instanceof MethodInvocationTree call
                    ? call.getArguments()
                    : path.getLeaf() instanceof NewClassTree creation ? creation.getArguments() : null;
            if (given == null || !callee.isVarArgs()) {
                return false;
            }
            int last = callee.getParameters().size() - 1;
            if (given.size() != last + 1) {
                return true;
            }
            TypeMirror type = trees.getTypeMirror(new TreePath(path, given.get(last)));
            return type == null
                    || !types.isAssignable(type, types.erasure(callee.getParameters().get(last).asType()));
        }

        private int addSymbol(Element element) {
            Map<String, Object> symbol = new LinkedHashMap<>();
            symbol.put("kind", element.getKind().name());
            symbol.put("name", element.getSimpleName().toString());
            symbol.put("modifiers", element.getModifiers().stream().map(Object::toString).toList());
            if (element.getEnclosingElement() instanceof TypeElement owner) {
                symbol.put("owner", json.name(owner));
            }
            if (element instanceof ExecutableElement method) {
                symbol.put("type", erased(method.getReturnType()));
                symbol.put("descriptor", json.descriptor(method));
                symbol.put(
                        "parameters", method.getParameters().stream().map(p -> erased(p.asType())).toList());
            } else if (element instanceof VariableElement variable) {
                symbol.put("type", erased(variable.asType()));
                symbol.put("constant", variable.getConstantValue());
            } else if (element instanceof TypeElement type) {
                symbol.put("type", erased(type.asType()));
                List<String> supertypes = new ArrayList<>(List.of(erased(type.getSuperclass())));
                type.getInterfaces().forEach(supertype -> supertypes.add(erased(supertype)));
                symbol.put("supertypes", supertypes);
            }
            symbols.add(symbol);
            return symbols.size() - 1;
        }

        /** Empty for what is not a type, and "?" for one that javac could not resolve. */
        private String erased(TypeMirror type) {
            if (type == null || type.getKind() == TypeKind.ERROR) {
                return "?";
            }
            return switch (type.getKind()) {
                case PACKAGE, MODULE, EXECUTABLE, NONE, OTHER -> "";
                default -> {
                    Map<String, Object> written = json.of(types.erasure(type));
                    yield written.get("name") + "[]".repeat((int) written.getOrDefault("dimensions", 0));
                }
            };
        }
    }
}
