package branchlight.worker.javac;

import java.util.LinkedHashMap;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Writes javac's types as the server's {@code JType}, and members as JVM descriptors. */
public record TypeJson(Elements elements, Types types) {
    public Map<String, Object> of(TypeMirror type) {
        Map<String, Object> json = new LinkedHashMap<>();
        switch (type.getKind()) {
            case ARRAY -> {
                json.putAll(of(((ArrayType) type).getComponentType()));
                json.put("dimensions", (int) json.getOrDefault("dimensions", 0) + 1);
            }
            case DECLARED -> {
                DeclaredType declared = (DeclaredType) type;
                json.put("name", name(declared.asElement()));
                if (!declared.getTypeArguments().isEmpty()) {
                    json.put("arguments", declared.getTypeArguments().stream().map(this::of).toList());
                }
            }
            case TYPEVAR -> {
                String name = ((TypeVariable) type).asElement().getSimpleName().toString();
                if (name.startsWith("<")) { // a captured wildcard, whose bound may mention itself
                    return of(types.erasure(type));
                }
                json.put("name", name);
                json.put("variable", true);
            }
            case WILDCARD -> {
                WildcardType wildcard = (WildcardType) type;
                TypeMirror lower = wildcard.getSuperBound();
                TypeMirror bound = lower != null ? lower : wildcard.getExtendsBound();
                json.putAll(bound != null ? of(bound) : Map.of("name", "java.lang.Object"));
                json.put("wildcard", lower != null ? "super" : "extends");
            }
            case INTERSECTION -> json.putAll(of(((IntersectionType) type).getBounds().get(0)));
            case BOOLEAN, BYTE, SHORT, CHAR, INT, LONG, FLOAT, DOUBLE, VOID, NULL ->
                json.put("name", type.getKind().name().toLowerCase(java.util.Locale.ROOT));
            case UNION -> json.put("name", "java.lang.Throwable");
            default -> json.put("name", "?"); // javac could not resolve it
        }
        return json;
    }

    public String name(Element type) {
        return elements.getBinaryName((TypeElement) type).toString();
    }

    /** The class whose instance a constructor of this class takes first, or null. */
    public static Element outer(Element type) {
        boolean inner = type.getKind() == ElementKind.CLASS && !type.getModifiers().contains(Modifier.STATIC);
        return inner && type.getEnclosingElement() instanceof TypeElement outer ? outer : null;
    }

    public String descriptor(Element member) {
        if (!(member instanceof ExecutableElement executable)) {
            return descriptor(member.asType());
        }
        StringBuilder descriptor = new StringBuilder("(");
        Element outer = outer(member.getEnclosingElement());
        if (member.getKind() == ElementKind.CONSTRUCTOR && outer != null) {
            descriptor.append(descriptor(outer.asType()));
        }
        executable.getParameters().forEach(parameter -> descriptor.append(descriptor(parameter.asType())));
        return descriptor.append(')').append(descriptor(executable.getReturnType())).toString();
    }

    private String descriptor(TypeMirror type) {
        TypeMirror erased = type.getKind() == TypeKind.VOID ? type : types.erasure(type);
        return switch (erased.getKind()) {
            case ARRAY -> "[" + descriptor(((ArrayType) erased).getComponentType());
            case DECLARED -> "L" + name(((DeclaredType) erased).asElement()).replace('.', '/') + ";";
            case BOOLEAN -> "Z";
            case LONG -> "J";
            case BYTE, SHORT, CHAR, INT, FLOAT, DOUBLE, VOID -> erased.getKind().name().substring(0, 1);
            default -> "L?;";
        };
    }
}
