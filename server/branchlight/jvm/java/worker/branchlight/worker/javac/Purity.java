package branchlight.worker.javac;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreeScanner;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.type.TypeKind;

/** Which code may be evaluated twice, or compared with a changed copy of itself. */
final class Purity {
    private static final Set<String> QUERIES = Set.of(
            "java.lang.String.length", "java.lang.String.charAt", "java.lang.String.indexOf",
            "java.util.List.size", "java.util.Set.size", "java.util.Map.size", "java.util.Collection.size");
    private static final Set<String> TOTAL = Set.of(
            "java.lang.Math.min", "java.lang.Math.max", "java.lang.Math.abs");
    private static final Set<Tree.Kind> STRAIGHT = Set.of(
            Tree.Kind.BLOCK, Tree.Kind.IF, Tree.Kind.RETURN, Tree.Kind.VARIABLE, Tree.Kind.MODIFIERS,
            Tree.Kind.EXPRESSION_STATEMENT, Tree.Kind.ASSIGNMENT, Tree.Kind.PARENTHESIZED,
            Tree.Kind.CONDITIONAL_EXPRESSION, Tree.Kind.TYPE_CAST, Tree.Kind.PRIMITIVE_TYPE);
    private static final Set<Tree.Kind> DIVISIONS = Set.of(
            Tree.Kind.DIVIDE, Tree.Kind.REMAINDER, Tree.Kind.DIVIDE_ASSIGNMENT,
            Tree.Kind.REMAINDER_ASSIGNMENT);

    private final TypedSource source;

    Purity(TypedSource source) {
        this.source = source;
    }

    /** Whether a copy of its text, on one line, has no effect and gives the same value. */
    boolean isRepeatable(ExpressionTree tree) {
        return source.text(tree).lines().count() == 1 && isPure(tree);
    }

    /**
     * The offset from which the method only computes its result from its primitive parameters, and can
     * neither throw nor loop. -1 if there is none.
     */
    int formulaStart(MethodTree method) {
        Tree declared = method.getReturnType();
        TypeKind result = declared == null ? TypeKind.NONE : source.kind(declared);
        if (!result.isPrimitive() || result == TypeKind.FLOAT || result == TypeKind.DOUBLE
                || !method.getParameters().stream().allMatch(each -> source.kind(each).isPrimitive())) {
            return -1;
        }
        Formula formula = new Formula();
        formula.scan(method.getBody(), null);
        return formula.plain ? formula.start : -1;
    }

    private boolean isPure(ExpressionTree tree) {
        if (tree instanceof IdentifierTree || source.constant(tree) != null) {
            return true;
        }
        if (tree instanceof ParenthesizedTree inner) {
            return isPure(inner.getExpression());
        }
        if (tree instanceof TypeCastTree cast) {
            return isPure(cast.getExpression());
        }
        if (tree instanceof MemberSelectTree select) {
            return isPure(select.getExpression());
        }
        if (tree instanceof ArrayAccessTree access) {
            return isPure(access.getExpression()) && isPure(access.getIndex());
        }
        if (tree instanceof MethodInvocationTree call) {
            return (QUERIES.contains(name(call)) || TOTAL.contains(name(call)))
                    && isPure(call.getMethodSelect()) && call.getArguments().stream().allMatch(this::isPure);
        }
        if (tree.getKind() == Tree.Kind.UNARY_MINUS) {
            return isPure(((UnaryTree) tree).getExpression());
        }
        TypeKind kind = source.kind(tree);
        return tree instanceof BinaryTree binary && kind.isPrimitive() && kind != TypeKind.BOOLEAN
                && isPure(binary.getLeftOperand()) && isPure(binary.getRightOperand());
    }

    private String name(MethodInvocationTree call) {
        Element method = source.element(call.getMethodSelect());
        return method == null ? "" : source.owner(call.getMethodSelect()) + "." + method.getSimpleName();
    }

    private final class Formula extends TreeScanner<Void, Void> {
        boolean plain = true;
        /** With no loop, what comes after the last throw in the text also runs after it. */
        int start;

        @Override
        public Void scan(Tree tree, Void nothing) {
            if (tree == null || tree instanceof ExpressionTree && source.constant(tree) != null) {
                return null;
            }
            if (tree.getKind() == Tree.Kind.THROW) {
                start = source.end(tree);
                return null;
            }
            if (tree instanceof MethodInvocationTree call) {
                plain &= TOTAL.contains(name(call)) && isPure(call.getMethodSelect());
                return scan(call.getArguments(), null);
            }
            plain &= isTotal(tree);
            return super.scan(tree, nothing);
        }

        private boolean isTotal(Tree tree) {
            if (DIVISIONS.contains(tree.getKind())) {
                Tree divisor = tree instanceof BinaryTree binary
                        ? binary.getRightOperand()
                        : ((CompoundAssignmentTree) tree).getExpression();
                return source.constant(divisor) instanceof Number number && number.doubleValue() != 0;
            }
            if (tree instanceof IdentifierTree) {
                Element named = source.element(tree);
                return named != null && source.kind(tree).isPrimitive()
                        && (named.getKind() == ElementKind.PARAMETER
                                || named.getKind() == ElementKind.LOCAL_VARIABLE);
            }
            return STRAIGHT.contains(tree.getKind())
                    || tree instanceof BinaryTree
                    || tree instanceof UnaryTree
                    || tree instanceof CompoundAssignmentTree;
        }
    }
}
