package branchlight.worker.bytecode;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;

/**
 * Writes a class that extends or implements a type. Each method that it overrides calls the BiFunction in
 * the field {@link #HANDLER} with its own index, and with an array of the receiver and the arguments.
 */
public final class Subclass {
    public static final String HANDLER = "branchlight$handler";
    /** A static field, whose value the handler has while the superclass's constructor runs. */
    public static final String NEXT_HANDLER = "branchlight$next";

    private static final String FUNCTION = "java/util/function/BiFunction";
    private static final String FUNCTION_TYPE = "L" + FUNCTION + ";";
    private static final int JAVA_8 = 52;
    private static final int SYNTHETIC = 0x1000;
    private static final int MAX_LOCALS = 256;

    private final Pool pool = new Pool();
    private final Bytes body = new Bytes();
    private final String name;

    private Subclass(String binaryName) {
        name = binaryName.replace('.', '/');
    }

    public static byte[] write(String binaryName, Class<?> parent, List<Method> overridden) {
        return new Subclass(binaryName).write(parent, overridden);
    }

    private byte[] write(Class<?> parent, List<Method> overridden) {
        String parentName = parent.getName().replace('.', '/');
        String superclass = parent.isInterface() ? "java/lang/Object" : parentName;
        body.u2(Modifier.PUBLIC | SYNTHETIC).u2(pool.type(name)).u2(pool.type(superclass));
        if (parent.isInterface()) {
            body.u2(1).u2(pool.type(parentName));
        } else {
            body.u2(0);
        }
        body.u2(2);
        declare(Modifier.PUBLIC, HANDLER, FUNCTION_TYPE).u2(0);
        declare(Modifier.PUBLIC | Modifier.STATIC, NEXT_HANDLER, FUNCTION_TYPE).u2(0);
        body.u2(overridden.size() + 1);
        method("<init>", "()V", new Snippet(pool)
                .op(Opcodes.ALOAD_0)
                .member(Opcodes.GETSTATIC, name, NEXT_HANDLER, FUNCTION_TYPE)
                .member(Opcodes.PUTFIELD, name, HANDLER, FUNCTION_TYPE)
                .op(Opcodes.ALOAD_0)
                .member(Opcodes.INVOKESPECIAL, superclass, "<init>", "()V")
                .op(Opcodes.RETURN));
        for (int i = 0; i < overridden.size(); i++) {
            override(i, overridden.get(i));
        }
        Bytes out = new Bytes().u4(0xcafebabe).u4(JAVA_8);
        pool.writeTo(out);
        return out.add(body.u2(0).toByteArray()).toByteArray();
    }

    private void override(int index, Method method) {
        MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
        Reference reference = new Reference(name, method.getName(), type.toMethodDescriptorString());
        int apply = pool.member(
                11, FUNCTION, "apply", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
        method(reference.name(), reference.descriptor(), new Snippet(pool)
                .op(Opcodes.ALOAD_0)
                .member(Opcodes.GETFIELD, name, HANDLER, FUNCTION_TYPE)
                .push(index)
                .box("I")
                .arguments(reference, false, true)
                .op(Opcodes.INVOKEINTERFACE).op(apply >> 8).op(apply).op(3).op(0)
                .returnAs(reference.result()));
    }

    private void method(String methodName, String descriptor, Snippet snippet) {
        byte[] code = snippet.bytes();
        Bytes attribute = new Bytes().u2(Snippet.STACK).u2(MAX_LOCALS).u4(code.length).add(code).u2(0).u2(0);
        declare(Modifier.PUBLIC, methodName, descriptor).u2(1)
                .attribute(pool.text("Code"), attribute.toByteArray());
    }

    private Bytes declare(int access, String memberName, String descriptor) {
        return body.u2(access).u2(pool.text(memberName)).u2(pool.text(descriptor));
    }
}
