package branchlight.worker.javac;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.AssertTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;

/** Decides which code of a file is mutated. {@link Mutators} decides how. */
final class MutantScanner extends TreePathScanner<Void, Void> {
    private static final Pattern LOGGER = Pattern.compile(
            "(java\\.util\\.logging|java\\.lang\\.System\\.Logger|org\\.slf4j"
                    + "|org\\.apache\\.(log4j|logging|commons\\.logging)|org\\.jboss\\.logging).*");
    private static final Set<Tree.Kind> TESTING = Set.of(
            Tree.Kind.IF, Tree.Kind.WHILE_LOOP, Tree.Kind.DO_WHILE_LOOP, Tree.Kind.FOR_LOOP,
            Tree.Kind.CONDITIONAL_AND, Tree.Kind.CONDITIONAL_OR);
    /** Their parts are the conditions. */
    private static final Set<Tree.Kind> COMPOSITE = Set.of(
            Tree.Kind.PARENTHESIZED, Tree.Kind.LOGICAL_COMPLEMENT, Tree.Kind.CONDITIONAL_AND,
            Tree.Kind.CONDITIONAL_OR, Tree.Kind.CONDITIONAL_EXPRESSION, Tree.Kind.SWITCH_EXPRESSION);

    private final TypedSource source;
    private final Mutators mutators;

    MutantScanner(TypedSource source) {
        this.source = source;
        mutators = new Mutators(source);
    }

    List<Object> sites() {
        scan(source.unit, null);
        return mutators.sites();
    }

    @Override
    public Void scan(Tree tree, Void nothing) {
        if (tree == null || tree instanceof AnnotationTree || tree instanceof AssertTree || logs(tree)) {
            return null;
        }
        // A constant expression must stay one: its type, and a case label, may depend on it.
        if (tree instanceof ExpressionTree expression && source.constant(tree) != null) {
            if (TypedSource.bare(expression) instanceof LiteralTree literal && canSwitch()) {
                mutators.constant(literal, skipping(Set.of(Tree.Kind.PARENTHESIZED)).getLeaf());
            }
            return null;
        }
        if (getCurrentPath() != null && !source.text(tree).isEmpty() && canSwitch()) {
            mutate(tree, getCurrentPath().getLeaf());
        }
        return super.scan(tree, nothing);
    }

    /** A target that is copied holds no mutant, since the copy would lack it. */
    @Override
    public Void visitCompoundAssignment(CompoundAssignmentTree tree, Void nothing) {
        return canSwitch() && mutators.compound(tree)
                ? scan(tree.getExpression(), nothing)
                : super.visitCompoundAssignment(tree, nothing);
    }

    private void mutate(Tree tree, Tree parent) {
        if (tree instanceof BinaryTree binary) {
            mutators.binary(binary, enclosing() instanceof MethodTree method ? method : null);
        } else if (tree instanceof UnaryTree unary && !(parent instanceof LambdaExpressionTree)) {
            mutators.unary(unary, parent instanceof ExpressionStatementTree);
        } else if (tree instanceof ReturnTree exit && enclosing() instanceof MethodTree method) {
            mutators.result(exit, method);
        } else if (tree instanceof ExpressionStatementTree statement) {
            if (statement.getExpression() instanceof MethodInvocationTree call && !logs(call)) {
                mutators.call(statement, call);
            }
        } else if (tree instanceof ExpressionTree expression && isCondition(expression)) {
            mutators.negation(expression);
        }
    }

    private boolean isCondition(ExpressionTree tree) {
        if (source.kind(tree) != TypeKind.BOOLEAN || COMPOSITE.contains(tree.getKind())) {
            return false;
        }
        Tree user = skipping(Set.of(Tree.Kind.PARENTHESIZED, Tree.Kind.LOGICAL_COMPLEMENT)).getLeaf();
        return TESTING.contains(user.getKind())
                || user instanceof ConditionalExpressionTree choice
                        && source.start(tree) < source.end(choice.getCondition());
    }

    private boolean logs(Tree tree) {
        return tree instanceof MethodInvocationTree call
                && LOGGER.matcher(source.owner(call.getMethodSelect())).matches();
    }

    /** Code that runs only as its class is initialised cannot be switched afterwards. */
    private boolean canSwitch() {
        Tree member = enclosing();
        if (member instanceof MethodTree method) {
            Element element = source.element(method);
            return element != null && !(method.getReturnType() == null
                    && element.getEnclosingElement().getKind() == ElementKind.ENUM);
        }
        if (member instanceof VariableTree field) {
            Element element = source.element(field);
            return element != null && !element.getModifiers().contains(Modifier.STATIC);
        }
        return member instanceof LambdaExpressionTree
                || member instanceof BlockTree block && !block.isStatic();
    }

    /** The innermost lambda or member of a class, or null. */
    private Tree enclosing() {
        for (TreePath path = getCurrentPath(); path != null; path = path.getParentPath()) {
            Tree tree = path.getLeaf();
            if (tree instanceof ClassTree) {
                return null;
            }
            TreePath above = path.getParentPath();
            if (tree instanceof LambdaExpressionTree
                    || above != null && above.getLeaf() instanceof ClassTree) {
                return tree;
            }
        }
        return null;
    }

    private TreePath skipping(Set<Tree.Kind> kinds) {
        TreePath path = getCurrentPath();
        while (kinds.contains(path.getLeaf().getKind())) {
            path = path.getParentPath();
        }
        return path;
    }
}
