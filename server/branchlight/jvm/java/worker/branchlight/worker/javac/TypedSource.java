package branchlight.worker.javac;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.lang.reflect.Method;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** An analysed file: the type, constant value and text of any of its trees. */
final class TypedSource {
    final CompilationUnitTree unit;
    final Types types;

    private final Trees trees;
    private final TreePath top;
    private final String text;
    private final Method constantValue;

    TypedSource(JavacTask task, CompilationUnitTree unit) throws IOException {
        this.unit = unit;
        types = task.getTypes();
        trees = Trees.instance(task);
        top = new TreePath(unit);
        text = unit.getSourceFile().getCharContent(true).toString();
        try {
            // The public API has no value for an expression, and only javac's own folding is exact.
            constantValue = Class.forName("com.sun.tools.javac.code.Type").getMethod("constValue");
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static ExpressionTree bare(ExpressionTree tree) {
        return tree instanceof ParenthesizedTree inner ? bare(inner.getExpression()) : tree;
    }

    TypeMirror type(Tree tree) {
        return trees.getTypeMirror(new TreePath(top, tree));
    }

    Element element(Tree tree) {
        return trees.getElement(new TreePath(top, tree));
    }

    /** The qualified name of the class that declares the member which the tree names, or nothing. */
    String owner(Tree tree) {
        Element member = element(tree);
        return member != null && member.getEnclosingElement() instanceof TypeElement owner
                ? owner.getQualifiedName().toString()
                : "";
    }

    TypeKind kind(Tree tree) {
        TypeMirror type = type(tree);
        return type == null ? TypeKind.NONE : type.getKind();
    }

    TypeKind unboxed(Tree tree) {
        if (kind(tree) != TypeKind.DECLARED && kind(tree) != TypeKind.TYPEVAR) {
            return kind(tree);
        }
        try {
            return types.unboxedType(types.erasure(type(tree))).getKind();
        } catch (IllegalArgumentException notABox) {
            return TypeKind.DECLARED;
        }
    }

    /** A boolean or a char comes as an Integer. */
    Object constant(Tree tree) {
        try {
            TypeMirror type = type(tree);
            return type == null ? null : constantValue.invoke(type);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    int start(Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(unit, tree);
    }

    int end(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    /** Empty for a tree that javac or a processor made up. */
    String text(Tree tree) {
        return 0 <= start(tree) && start(tree) < end(tree) ? text.substring(start(tree), end(tree)) : "";
    }

    /** Where the token stands, if only spaces and comments come between the offset and it. Otherwise -1. */
    int find(String token, int offset) {
        int at = offset;
        while (0 <= at && at < text.length()) {
            if (text.startsWith("/*", at)) {
                at = text.indexOf("*/", at + 2) + 2;
            } else if (text.startsWith("//", at)) {
                while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                    at++;
                }
            } else if (Character.isWhitespace(text.charAt(at))) {
                at++;
            } else {
                return text.startsWith(token, at) ? at : -1;
            }
        }
        return -1;
    }
}
