package branchlight.worker.javac;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;

/**
 * Rewrites code into calls of {@code branchlight.runtime.M}. With no mutant on, it behaves as before: each
 * operand is evaluated once and in order, each expression keeps its type, and each line its number.
 */
final class Mutators {
    private record Operator(String symbol, String mutated) {}

    /** {@code orders} are the bits of P.java. */
    private record Ordering(String symbol, int orders, String negated, String moved, int shift) {}

    private static final String M = " branchlight.runtime.M.";
    private static final Map<String, Operator> ARITHMETIC = Map.ofEntries(
            operator("PLUS", "+", "-"), operator("MINUS", "-", "+"), operator("MULTIPLY", "*", "/"),
            operator("DIVIDE", "/", "*"), operator("REMAINDER", "%", "*"), operator("AND", "&", "|"),
            operator("OR", "|", "&"), operator("XOR", "^", "&"), operator("LEFT_SHIFT", "<<", ">>"),
            operator("RIGHT_SHIFT", ">>", "<<"), operator("UNSIGNED_RIGHT_SHIFT", ">>>", "<<"));
    private static final Map<Tree.Kind, Ordering> ORDERINGS = Map.of(
            Tree.Kind.LESS_THAN, new Ordering("<", 1, ">=", "<=", -1),
            Tree.Kind.LESS_THAN_EQUAL, new Ordering("<=", 3, ">", "<", 1),
            Tree.Kind.GREATER_THAN, new Ordering(">", 4, "<=", ">=", 1),
            Tree.Kind.GREATER_THAN_EQUAL, new Ordering(">=", 6, "<", ">", -1));
    private static final Map<Tree.Kind, Operator> EQUALITIES = Map.of(
            Tree.Kind.EQUAL_TO, new Operator("==", "!="), Tree.Kind.NOT_EQUAL_TO, new Operator("!=", "=="));
    private static final Map<String, String> EMPTIES = Map.of(
            "java.util.Optional", "java.util.Optional.empty()",
            "java.util.stream.Stream", "java.util.stream.Stream.empty()",
            "java.lang.Iterable", "java.util.Collections.emptyList()",
            "java.util.Collection", "java.util.Collections.emptyList()",
            "java.util.List", "java.util.Collections.emptyList()",
            "java.util.Set", "java.util.Collections.emptySet()",
            "java.util.Map", "java.util.Collections.emptyMap()");
    private static final Pattern EMPTY = Pattern.compile(
            "(.*\\b(empty\\w*|of)|new [\\w.]+(List|Set|Map)(<.*>)?)\\(\\)|.*\\bEMPTY\\w*|\"\"");

    private final TypedSource source;
    private final Purity purity;
    private final List<MutantSite> sites = new ArrayList<>();

    Mutators(TypedSource source) {
        this.source = source;
        purity = new Purity(source);
    }

    List<Object> sites() {
        return sites.stream().<Object>map(MutantSite::json).toList();
    }

    /** The method is null within a lambda or an initialiser. */
    void binary(BinaryTree tree, MethodTree method) {
        int afterLeft = source.end(tree.getLeftOperand());
        Ordering ordering = ORDERINGS.get(tree.getKind());
        Operator operator = EQUALITIES.getOrDefault(tree.getKind(), ARITHMETIC.get(tree.getKind().name()));
        String symbol = ordering != null ? ordering.symbol : operator != null ? operator.symbol : null;
        int at = symbol == null ? -1 : source.find(symbol, afterLeft);
        if (at < 0) {
            return;
        }
        int end = at + symbol.length();
        if (ordering != null) {
            ordering(tree, ordering, at, method);
        } else if (EQUALITIES.containsKey(tree.getKind())) {
            site(tree, "(" + M + "n(#, ", "))").mutant("negation", at, end, operator.mutated);
        } else if (isNumeric(source.kind(tree))) {
            site(tree, "(" + arithmetic(source.kind(tree), operator), "))")
                    .cut(at, symbol.length(), ",")
                    .mutant("arithmetic", at, end, operator.mutated);
        }
    }

    /** Whether it was rewritten, with a copy of its target. */
    boolean compound(CompoundAssignmentTree tree) {
        Operator operator = ARITHMETIC.get(tree.getKind().name().replace("_ASSIGNMENT", ""));
        TypeKind target = source.kind(tree.getVariable());
        TypeKind operand = source.unboxed(tree.getExpression());
        int at = source.find(operator.symbol + "=", source.end(tree.getVariable()));
        if (at < 0 || !isNumeric(target) || !isNumeric(operand) || !purity.isRepeatable(tree.getVariable())) {
            return false;
        }
        TypeKind promoted = promoted(target, operator.symbol.length() > 1 ? target : operand);
        String call = arithmetic(promoted, operator).replace("#", String.valueOf(nextId()));
        int length = operator.symbol.length() + 1;
        site(tree, "", ")")
                .cut(at, length, "= (" + name(target) + ")" + call + source.text(tree.getVariable()) + ",")
                .mutant("arithmetic", at, at + length, operator.mutated + "=");
        return true;
    }

    void unary(UnaryTree tree, boolean isStatement) {
        String name = tree.getKind().name();
        TypeKind kind = source.kind(tree);
        int start = source.start(tree);
        if (tree.getKind() == Tree.Kind.UNARY_MINUS && source.text(tree).startsWith("-")) {
            site(tree, "(" + arithmetic(kind, new Operator("n", "=")) + "0, ", "))")
                    .cut(start, 1, "")
                    .mutant("arithmetic", start, source.end(tree), source.text(tree.getExpression()));
        }
        if (!name.endsWith("CREMENT") || !isWhole(kind) || !source.kind(tree.getExpression()).isPrimitive()) {
            return;
        }
        boolean up = name.endsWith("INCREMENT");
        boolean postfix = name.startsWith("POSTFIX");
        int at = postfix ? source.end(tree) - 2 : start;
        if (source.find(up ? "++" : "--", at) != at) {
            return;
        }
        String step = M + (up ? "k(#, 1, -1)" : "k(#, -1, 1)");
        MutantSite site = isStatement
                ? site(tree, "", " +=" + step)
                : postfix
                        ? site(tree, "((" + name(kind) + ") ((", " +=" + step + ") -" + step + "))")
                        : site(tree, "(", " +=" + step + ")");
        site.cut(at, 2, "").mutant("arithmetic", at, at + 2, up ? "--" : "++");
    }

    /** A pattern's bindings exist only if it matched, so it can only be made false. */
    void negation(ExpressionTree tree) {
        if (tree instanceof InstanceOfTree test && test.getPattern() != null) {
            site(tree, "(", " &&" + M + "n(#, true))")
                    .mutant("negation", source.start(tree), source.end(tree), "false");
        } else {
            site(tree, "(" + M + "n(#, ", "))").mutant("negation", source.start(tree), source.end(tree), "");
        }
    }

    void constant(LiteralTree tree, Tree user) {
        Object value = tree.getValue();
        if (source.text(tree).isEmpty() || !takesVariable(user, tree)) {
            return;
        }
        String other;
        if (value instanceof Boolean flag) {
            other = String.valueOf(!flag);
        } else if (value instanceof Integer number) {
            other = String.valueOf(number + 1);
        } else if (value instanceof Long number) {
            other = number + 1 + "L";
        } else if (value instanceof Double number && number + 1 != number) {
            other = String.valueOf(number + 1);
        } else {
            return;
        }
        boolean truth = value instanceof Boolean;
        site(tree, M + (truth ? "n(#, " : "k(#, "), truth ? ")" : ", " + other + ")")
                .showing(source.start(user), source.end(user))
                .mutant("constant", source.start(tree), source.end(tree), other);
    }

    /** The value is still computed, for its effects. */
    void result(ReturnTree tree, MethodTree method) {
        ExpressionTree value = tree.getExpression();
        if (value == null || value.getKind() == Tree.Kind.NULL_LITERAL
                || !source.text(tree).startsWith("return")) {
            return;
        }
        Tree type = method.getReturnType();
        String kept = "$result" + nextId();
        StringBuilder after = new StringBuilder();
        List<String> replacements = replacements(type, value);
        for (int i = 0; i < replacements.size(); i++) {
            after.append("if (").append(M).append("on(").append(nextId() + i).append(", ")
                    .append(differs(kept, type, replacements.get(i))).append(")) return ")
                    .append(replacements.get(i)).append(";");
        }
        if (!replacements.isEmpty()) {
            MutantSite site = site(tree, "{", after + "return " + kept + ";}")
                    .cut(source.start(tree), "return".length(), type + " " + kept + " =");
            for (String replacement : replacements) {
                String shown = replacement.replaceFirst("^java\\.util\\.(stream\\.)?", "");
                site.mutant("return", source.start(value), source.end(value), shown);
            }
        }
    }

    void call(ExpressionStatementTree tree, MethodInvocationTree call) {
        Element called = source.element(call.getMethodSelect());
        // In a for loop's header, it ends without a semicolon.
        if (called != null && called.getKind() == ElementKind.METHOD && source.text(tree).endsWith(";")) {
            site(tree, "{if (!" + M + "on(#, true)) ", "}")
                    .showing(source.start(call), source.end(call))
                    .mutant("call", source.start(call), source.end(call), "");
        }
    }

    private void ordering(BinaryTree tree, Ordering ordering, int at, MethodTree method) {
        ExpressionTree left = tree.getLeftOperand();
        ExpressionTree right = tree.getRightOperand();
        boolean onRight = source.constant(right) != null;
        ExpressionTree limit = onRight ? right : left;
        int shift = onRight ? ordering.shift : -ordering.shift;
        String moved = isWhole(source.unboxed(left)) && isWhole(source.unboxed(right))
                ? shifted(limit, shift)
                : null;
        boolean repeatable = source.kind(left).isPrimitive() && source.kind(right).isPrimitive()
                && purity.isRepeatable(left) && purity.isRepeatable(right);
        int formula = method == null ? -1 : purity.formulaStart(method);
        Object function = 0 <= formula && formula <= at ? function(method) : null;
        int end = at + ordering.symbol.length();
        String call = M + "c(#, " + ordering.orders + ", " + (moved != null) + ", ";
        MutantSite site = site(tree, "(" + call, "))")
                .cut(at, ordering.symbol.length(), ",")
                .mutant("negation", at, end, ordering.negated)
                .mutant("boundary", at, end, ordering.moved)
                .with("infection", repeatable ? equality(source.text(left), source.text(right)) : null)
                .with("function", function);
        if (moved != null) {
            String other = source.text(onRight ? left : right);
            site.mutant("boundary", source.start(limit), source.end(limit), moved)
                    .with("infection", repeatable ? equality(other, moved) : null)
                    .with("function", function);
        }
    }

    /** A constant's neighbour, written as the constant is. Null if it is no constant, or has none. */
    private String shifted(ExpressionTree tree, int shift) {
        if (!(source.constant(tree) instanceof Number number)) {
            return null;
        }
        TypeKind kind = source.kind(tree);
        long value = number.longValue() + shift;
        if (value < number.longValue() != shift < 0 || kind != TypeKind.LONG && value != (int) value) {
            return null;
        }
        boolean named = tree instanceof IdentifierTree || tree instanceof MemberSelectTree;
        if (named && purity.isRepeatable(tree)) {
            return source.text(tree) + (shift < 0 ? " - 1" : " + 1");
        }
        if (kind == TypeKind.CHAR && value >= ' ' && value <= '~' && value != '\'' && value != '\\') {
            return "'" + (char) value + "'";
        }
        return value + (kind == TypeKind.LONG ? "L" : "");
    }

    /** What it takes to declare a copy of the method. */
    private Object function(MethodTree method) {
        List<Object> parameters = new ArrayList<>();
        for (VariableTree parameter : method.getParameters()) {
            parameters.add(List.of(name(source.kind(parameter)), parameter.getName().toString()));
        }
        return Map.of("result", name(source.kind(method.getReturnType())), "parameters", parameters,
                "body", List.of(source.start(method.getBody()), source.end(method.getBody())));
    }

    /** Whether a variable of the literal's own type could stand in its place, and mean something there. */
    private boolean takesVariable(Tree user, LiteralTree literal) {
        TypeKind kind = source.kind(literal);
        if (user instanceof BinaryTree || user instanceof CompoundAssignmentTree) {
            return isNumeric(source.kind(user));
        }
        if (user instanceof VariableTree variable) {
            return source.kind(user) == kind && !variable.getModifiers().getFlags().contains(Modifier.FINAL);
        }
        if (user instanceof ConditionalExpressionTree choice) {
            return source.start(literal) >= source.end(choice.getCondition())
                    && source.kind(choice.getTrueExpression()) == source.kind(choice.getFalseExpression());
        }
        if (user instanceof NewClassTree) { // the JDK's constructors mostly take a capacity
            return !source.owner(user).startsWith("java.");
        }
        return user instanceof MethodInvocationTree
                || user instanceof ArrayAccessTree
                || user instanceof AssignmentTree && source.kind(user) == kind;
    }

    private List<String> replacements(Tree type, ExpressionTree value) {
        TypeKind kind = source.unboxed(type);
        Object constant = source.constant(value);
        if (kind == TypeKind.BOOLEAN) {
            String text = source.text(value);
            if (constant == null && !text.matches("Boolean\\.(TRUE|FALSE)")) {
                return List.of("true", "false");
            }
            return List.of(text.endsWith("FALSE") || Integer.valueOf(0).equals(constant) ? "true" : "false");
        }
        if (isNumeric(kind) && source.kind(type) != TypeKind.TYPEVAR) {
            String suffix = Map.of(TypeKind.LONG, "L", TypeKind.FLOAT, "f", TypeKind.DOUBLE, ".0")
                    .getOrDefault(kind, "");
            return List.of((constant instanceof Number number && number.doubleValue() == 0 ? 1 : 0) + suffix);
        }
        String erased = source.types.erasure(source.type(type)).toString();
        String empty = source.kind(type) != TypeKind.DECLARED
                ? null
                : erased.equals("java.lang.String") ? "\"\"" : EMPTIES.get(erased);
        return List.of(empty == null || EMPTY.matcher(source.text(value)).matches() ? "null" : empty);
    }

    /** It may not call the user's code, so a collection is taken never to be empty. */
    private String differs(String kept, Tree type, String replacement) {
        if (replacement.startsWith("java.")) {
            return "true";
        }
        if (replacement.equals("\"\"")) {
            return "!\"\".equals(" + kept + ")";
        }
        boolean boxed = !source.kind(type).isPrimitive() && !replacement.equals("null");
        return (boxed ? kept + " == null || " : "") + kept + " != " + replacement;
    }

    private MutantSite site(Tree tree, String before, String after) {
        sites.add(new MutantSite(nextId(), source.start(tree), source.end(tree), before, after));
        return sites.get(sites.size() - 1);
    }

    private int nextId() {
        return sites.isEmpty() ? 0 : sites.get(sites.size() - 1).nextId();
    }

    private static String arithmetic(TypeKind result, Operator operator) {
        return M + name(result).charAt(0) + "(#, '" + letter(operator.symbol) + "', '"
                + letter(operator.mutated) + "', ";
    }

    private static char letter(String symbol) {
        return symbol.equals(">>>") ? 'u' : symbol.charAt(0);
    }

    private static String equality(String left, String right) {
        return "(" + left + ") == (" + right + ")";
    }

    private static TypeKind promoted(TypeKind one, TypeKind other) {
        return List.of(TypeKind.DOUBLE, TypeKind.FLOAT, TypeKind.LONG).stream()
                .filter(kind -> kind == one || kind == other)
                .findFirst()
                .orElse(TypeKind.INT);
    }

    private static String name(TypeKind primitive) {
        return primitive.name().toLowerCase(Locale.ROOT);
    }

    private static boolean isNumeric(TypeKind kind) {
        return kind.isPrimitive() && kind != TypeKind.BOOLEAN;
    }

    private static boolean isWhole(TypeKind kind) {
        return isNumeric(kind) && kind != TypeKind.FLOAT && kind != TypeKind.DOUBLE;
    }

    private static Map.Entry<String, Operator> operator(String kind, String symbol, String mutated) {
        return Map.entry(kind, new Operator(symbol, mutated));
    }
}
