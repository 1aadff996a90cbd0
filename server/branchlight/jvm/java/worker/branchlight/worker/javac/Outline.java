package branchlight.worker.javac;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;

/**
 * What an incremental build must know of a source: {@code api}, a digest of all that other files can see of
 * it, and {@code uses}, the simple names of the types that its meaning depends on. The names are simple
 * because a new class can capture a name that meant another before.
 */
final class Outline {
    private final Trees trees;
    private final boolean processorsAreOn;

    Outline(JavacTask task, boolean processorsAreOn) {
        this.trees = Trees.instance(task);
        this.processorsAreOn = processorsAreOn;
    }

    Map<String, Object> of(CompilationUnitTree unit) {
        StringBuilder api = new StringBuilder(unit.getPackageAnnotations().toString());
        for (Tree declaration : unit.getTypeDecls()) {
            if (trees.getElement(new TreePath(new TreePath(unit), declaration)) instanceof TypeElement type) {
                describe(type, api);
            }
        }
        Uses uses = new Uses();
        uses.scan(new TreePath(unit), null);
        String digest = UUID.nameUUIDFromBytes(api.toString().getBytes(StandardCharsets.UTF_8)).toString();
        return Map.of("api", digest, "uses", uses.names);
    }

    private void describe(Element element, StringBuilder api) {
        api.append(List.of(element.getKind(), element.getModifiers(), element, element.asType()));
        api.append(element.getAnnotationMirrors());
        if (element instanceof VariableElement variable) {
            api.append(variable.getConstantValue());
        } else if (element instanceof ExecutableElement method) {
            api.append(method.getThrownTypes()).append(method.getDefaultValue());
            method.getTypeParameters().forEach(parameter -> api.append(parameter.getBounds()));
            method.getParameters().forEach(parameter -> describe(parameter, api));
        } else if (element instanceof TypeElement type) {
            api.append(List.of(type.getSuperclass(), type.getInterfaces(), type.getPermittedSubclasses()));
            type.getTypeParameters().forEach(parameter -> api.append(parameter.getBounds()));
            for (Element member : type.getEnclosedElements()) {
                // A private field or class can hide an inherited one, but a private method is seen by nobody.
                boolean hidden = member.getKind() == ElementKind.METHOD
                        && member.getModifiers().contains(Modifier.PRIVATE);
                if (processorsAreOn || !hidden) {
                    describe(member, api);
                }
            }
        }
        api.append('\n');
    }

    private final class Uses extends TreePathScanner<Void, Void> {
        private final Set<String> names = new TreeSet<>();
        private final Set<Element> seen = new HashSet<>();

        @Override
        public Void scan(Tree tree, Void unused) {
            if (tree instanceof ExpressionTree) {
                TreePath path = new TreePath(getCurrentPath(), tree);
                add(trees.getElement(path));
                add(trees.getTypeMirror(path));
            }
            return super.scan(tree, unused);
        }

        private void add(Element element) {
            if (element == null || !seen.add(element)) {
                return;
            }
            if (element instanceof TypeElement type) {
                names.add(type.getSimpleName().toString());
                add(type.getSuperclass());
                type.getInterfaces().forEach(this::add);
                type.getPermittedSubclasses().forEach(this::add);
            } else if (element instanceof ExecutableElement method) {
                method.getParameters().forEach(parameter -> add(parameter.asType()));
                method.getThrownTypes().forEach(this::add);
            }
            if (element.getEnclosingElement() instanceof TypeElement owner) {
                add(owner);
            }
        }

        private void add(TypeMirror type) {
            if (type == null) {
                return;
            }
            switch (type.getKind()) {
                case DECLARED -> {
                    add(((DeclaredType) type).asElement());
                    ((DeclaredType) type).getTypeArguments().forEach(this::add);
                }
                case ARRAY -> add(((ArrayType) type).getComponentType());
                case INTERSECTION -> ((IntersectionType) type).getBounds().forEach(this::add);
                case WILDCARD -> {
                    add(((WildcardType) type).getExtendsBound());
                    add(((WildcardType) type).getSuperBound());
                }
                case TYPEVAR -> {
                    if (seen.add(((TypeVariable) type).asElement())) {
                        add(((TypeVariable) type).getUpperBound());
                    }
                }
                default -> {}
            }
        }
    }
}
