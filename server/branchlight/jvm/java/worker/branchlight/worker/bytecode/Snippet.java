package branchlight.worker.bytecode;

import java.util.List;

/** Code without jumps. Types are given by their descriptors. */
public final class Snippet {
    /** The most that a snippet may put on the operand stack. */
    static final int STACK = 8;

    private static final String PRIMITIVES = "ZBSCIJFD";
    private static final String[] BOXES = {
        "java/lang/Boolean", "java/lang/Byte", "java/lang/Short", "java/lang/Character",
        "java/lang/Integer", "java/lang/Long", "java/lang/Float", "java/lang/Double",
    };
    private static final String[] UNBOXERS = {
        "booleanValue", "byteValue", "shortValue", "charValue",
        "intValue", "longValue", "floatValue", "doubleValue",
    };

    private final Pool pool;
    private final Bytes code = new Bytes();

    Snippet(Pool pool) {
        this.pool = pool;
    }

    public Snippet op(int opcode) {
        code.u1(opcode);
        return this;
    }

    public Snippet push(int value) {
        return op(Opcodes.SIPUSH, value);
    }

    public Snippet push(String value) {
        return op(Opcodes.LDC_W, pool.string(value));
    }

    public Snippet callStatic(String owner, String name, String descriptor) {
        return member(Opcodes.INVOKESTATIC, owner, name, descriptor);
    }

    public Snippet box(String type) {
        int kind = PRIMITIVES.indexOf(type.charAt(0));
        if (kind < 0) {
            return this;
        }
        return callStatic(BOXES[kind], "valueOf", String.join("", "(", type, ")L", BOXES[kind], ";"));
    }

    /** Turns the Object on the stack into a value of the type. */
    public Snippet unbox(String type) {
        int kind = PRIMITIVES.indexOf(type.charAt(0));
        if (kind < 0) {
            String name = type.charAt(0) == 'L' ? type.substring(1, type.length() - 1) : type;
            return op(Opcodes.CHECKCAST, pool.type(name));
        }
        op(Opcodes.CHECKCAST, pool.type(BOXES[kind]));
        return member(Opcodes.INVOKEVIRTUAL, BOXES[kind], UNBOXERS[kind], "()".concat(type));
    }

    /** Pushes an array: the receiver, or null if it is not wanted, and then the method's arguments. */
    public Snippet arguments(Reference method, boolean isStatic, boolean withReceiver) {
        List<String> parameters = method.parameters();
        push(parameters.size() + 1).op(Opcodes.ANEWARRAY, pool.type("java/lang/Object"));
        if (withReceiver) {
            op(Opcodes.DUP).push(0).op(Opcodes.ALOAD_0).op(Opcodes.AASTORE);
        }
        int slot = isStatic ? 0 : 1;
        for (int i = 0; i < parameters.size(); i++) {
            String type = parameters.get(i);
            op(Opcodes.DUP).push(i + 1).op(Opcodes.ILOAD + family(type)).op(slot).box(type)
                    .op(Opcodes.AASTORE);
            slot += type.equals("J") || type.equals("D") ? 2 : 1;
        }
        return this;
    }

    /** Returns the Object on the stack as the type. */
    Snippet returnAs(String type) {
        return type.equals("V") ? op(Opcodes.RETURN) : unbox(type).op(Opcodes.IRETURN + family(type));
    }

    Snippet member(int opcode, String owner, String name, String descriptor) {
        return op(opcode,
                pool.member(descriptor.charAt(0) == '(' ? Pool.METHOD : Pool.FIELD, owner, name, descriptor));
    }

    /** Padded to a multiple of four bytes, so that the switches after it stay aligned. */
    byte[] padded() {
        while (code.size() % 4 != 0) {
            op(Opcodes.NOP);
        }
        return bytes();
    }

    byte[] bytes() {
        return code.toByteArray();
    }

    private Snippet op(int opcode, int operand) {
        code.u1(opcode).u2(operand);
        return this;
    }

    /** Loads and returns come in the order int, long, float, double, reference. */
    private static int family(String type) {
        return type.length() > 1 ? 4 : "JFD".indexOf(type) + 1;
    }
}
