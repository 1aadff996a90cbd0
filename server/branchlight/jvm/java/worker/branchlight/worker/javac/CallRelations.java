package branchlight.worker.javac;

import com.sun.source.util.JavacTask;
import java.util.Map;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Names the {@code branchlight.runtime.Relation} that a called method tests. */
final class CallRelations {
    private static final Map<String, String> OF_TEXT = Map.of(
            "contentEquals", "EQUALS",
            "equalsIgnoreCase", "EQUALS_IGNORING_CASE",
            "compareToIgnoreCase", "ORDER",
            "startsWith", "STARTS_WITH",
            "endsWith", "ENDS_WITH",
            "contains", "CONTAINS",
            "indexOf", "CONTAINS",
            "lastIndexOf", "CONTAINS",
            "matches", "MATCHES",
            "isBlank", "EMPTY");
    private static final Map<String, String> OF_CHARACTER = Map.of(
            "isDigit", "DIGIT",
            "isLetter", "LOWER_CASE",
            "isAlphabetic", "LOWER_CASE",
            "isLetterOrDigit", "LOWER_CASE",
            "isLowerCase", "LOWER_CASE",
            "isUpperCase", "UPPER_CASE",
            "isWhitespace", "SPACE",
            "isSpaceChar", "SPACE");

    private final JavacTask task;

    CallRelations(JavacTask task) {
        this.task = task;
    }

    /** Null if there is none. The receiver is null for a static method. */
    String of(ExecutableElement method, TypeMirror receiver) {
        String name = method.getSimpleName().toString();
        String owner = method.getEnclosingElement().toString();
        int sides = method.getParameters().size() + (receiver == null ? 0 : 1);
        boolean tests = method.getReturnType().getKind() == TypeKind.BOOLEAN;
        // By name alone for these three, so that a library's static helpers count too.
        if (name.equals("equals") && sides == 2 && tests) {
            return "EQUALS";
        }
        if (name.equals("isEmpty") && sides == 1 && tests) {
            return "EMPTY";
        }
        if ((name.equals("compareTo") || name.equals("compare")) && sides == 2 && !tests) {
            return "ORDER";
        }
        if (receiver == null) {
            return owner.equals("java.lang.Character") ? OF_CHARACTER.get(name) : null;
        }
        if (owner.startsWith("java.lang.") && is(receiver, "java.lang.CharSequence")) {
            return OF_TEXT.get(name);
        }
        boolean searches = name.equals("containsKey")
                ? is(receiver, "java.util.Map")
                : (name.equals("contains") || name.equals("indexOf")) && is(receiver, "java.util.Collection");
        return searches && sides == 2 ? "MEMBER" : null;
    }

    private boolean is(TypeMirror type, String supertype) {
        TypeElement wanted = task.getElements().getTypeElement(supertype);
        return wanted != null && task.getTypes().isSubtype(type, task.getTypes().erasure(wanted.asType()));
    }
}
