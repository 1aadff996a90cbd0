package branchlight.worker.bytecode;

/** The instructions that are named somewhere. See chapter 6 of the JVM specification. */
public final class Opcodes {
    public static final int NOP = 0;
    public static final int ACONST_NULL = 1;
    public static final int SIPUSH = 17;
    public static final int LDC = 18;
    public static final int LDC_W = 19;
    public static final int ILOAD = 21;
    public static final int ALOAD_0 = 42;
    public static final int AASTORE = 83;
    public static final int POP = 87;
    public static final int DUP = 89;
    public static final int DUP2 = 92;
    public static final int IINC = 132;
    public static final int IFEQ = 153;
    public static final int JSR = 168;
    public static final int TABLESWITCH = 170;
    public static final int LOOKUPSWITCH = 171;
    public static final int IRETURN = 172;
    public static final int RETURN = 177;
    public static final int GETSTATIC = 178;
    public static final int PUTSTATIC = 179;
    public static final int GETFIELD = 180;
    public static final int PUTFIELD = 181;
    public static final int INVOKEVIRTUAL = 182;
    public static final int INVOKESPECIAL = 183;
    public static final int INVOKESTATIC = 184;
    public static final int INVOKEINTERFACE = 185;
    public static final int NEWARRAY = 188;
    public static final int ANEWARRAY = 189;
    public static final int ATHROW = 191;
    public static final int CHECKCAST = 192;
    public static final int INSTANCEOF = 193;
    public static final int WIDE = 196;
    public static final int MULTIANEWARRAY = 197;
    public static final int IFNULL = 198;
    public static final int IFNONNULL = 199;
    public static final int GOTO_W = 200;
    public static final int JSR_W = 201;

    private Opcodes() {}

    /** Of any instruction but the switches and {@code wide}, whose lengths vary. */
    static int length(int opcode) {
        return switch (opcode) {
            case 16, LDC, ILOAD, 22, 23, 24, 25, 54, 55, 56, 57, 58, 169, NEWARRAY -> 2;
            case SIPUSH, LDC_W, 20, IINC, 187, ANEWARRAY, CHECKCAST, INSTANCEOF -> 3;
            case MULTIANEWARRAY -> 4;
            case INVOKEINTERFACE, 186, GOTO_W, JSR_W -> 5;
            default -> isShortJump(opcode) || opcode >= GETSTATIC && opcode <= INVOKESTATIC ? 3 : 1;
        };
    }

    static boolean isShortJump(int opcode) {
        return opcode >= IFEQ && opcode <= JSR || opcode == IFNULL || opcode == IFNONNULL;
    }
}
