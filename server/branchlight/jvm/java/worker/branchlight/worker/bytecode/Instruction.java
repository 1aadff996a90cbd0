package branchlight.worker.bytecode;

import java.nio.ByteBuffer;
import java.util.Optional;

/** One instruction of a method that is being patched. */
public final class Instruction {
    public final int opcode;
    final int offset;
    final int length;
    Snippet before;
    Snippet after;
    private final ByteBuffer code;
    private final Pool pool;
    private Reference reference;

    Instruction(ByteBuffer code, int offset, Pool pool) {
        this.code = code;
        this.offset = offset;
        this.pool = pool;
        opcode = code.get(offset) & 0xff;
        int table = switchTable();
        length = switch (opcode) {
            case Opcodes.TABLESWITCH ->
                table - offset + 16 + 4 * (code.getInt(table + 8) - code.getInt(table + 4));
            case Opcodes.LOOKUPSWITCH -> table - offset + 8 + 8 * code.getInt(table + 4);
            case Opcodes.WIDE -> (code.get(offset + 1) & 0xff) == Opcodes.IINC ? 6 : 4;
            default -> Opcodes.length(opcode);
        };
    }

    /** Runs whenever the instruction is about to, also when it is jumped to. */
    public Snippet before() {
        before = before == null ? new Snippet(pool) : before;
        return before;
    }

    public Snippet after() {
        after = after == null ? new Snippet(pool) : after;
        return after;
    }

    /** The field or method that it uses, or null. */
    public Reference reference() {
        if (reference == null && opcode >= Opcodes.GETSTATIC && opcode <= Opcodes.INVOKEINTERFACE) {
            reference = pool.referenceAt(code.getChar(offset + 1));
        }
        return reference;
    }

    /** The string constant that it loads. */
    public Optional<String> string() {
        return switch (opcode) {
            case Opcodes.LDC -> pool.stringAt(code.get(offset + 1) & 0xff);
            case Opcodes.LDC_W -> pool.stringAt(code.getChar(offset + 1));
            default -> Optional.empty();
        };
    }

    public Optional<String> testedClass() {
        return opcode == Opcodes.INSTANCEOF ? Optional.of(pool.classAt(code.getChar(offset + 1))) : Optional.empty();
    }

    /** Turns a static or virtual call into a call of this static method. */
    public void redirect(String owner, String name, String descriptor) {
        reference = new Reference(owner, name, descriptor);
        code.put(offset, (byte) Opcodes.INVOKESTATIC);
        code.putChar(offset + 1, (char) pool.member(Pool.METHOD, owner, name, descriptor));
    }

    public boolean stores() {
        return opcode == Opcodes.PUTSTATIC || opcode == Opcodes.PUTFIELD;
    }

    public boolean calls() {
        return opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEINTERFACE;
    }

    public boolean returns() {
        return opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
    }

    public boolean jumpsBack() {
        return Opcodes.isShortJump(opcode)
                ? code.getShort(offset + 1) <= 0
                : opcode == Opcodes.GOTO_W && code.getInt(offset + 1) <= 0;
    }

    /** How many lengths an instruction that makes an array takes from the stack; otherwise 0. */
    public int dimensions() {
        if (opcode == Opcodes.MULTIANEWARRAY) {
            return code.get(offset + 3) & 0xff;
        }
        return opcode == Opcodes.NEWARRAY || opcode == Opcodes.ANEWARRAY ? 1 : 0;
    }

    /** Its bytes at a new offset, jumping to where {@code labels} says that its targets now are. */
    byte[] movedTo(int newOffset, int[] labels) {
        ByteBuffer moved = ByteBuffer.allocate(length).put(0, code, offset, length);
        if (Opcodes.isShortJump(opcode)) {
            int jump = labels[offset + moved.getShort(1)] - newOffset;
            if (jump != (short) jump) {
                throw new MethodCode.TooLarge();
            }
            moved.putShort(1, (short) jump);
        } else if (opcode == Opcodes.GOTO_W || opcode == Opcodes.JSR_W) {
            moved.putInt(1, labels[offset + moved.getInt(1)] - newOffset);
        } else if (opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH) {
            int table = switchTable() - offset;
            moved.putInt(table, labels[offset + moved.getInt(table)] - newOffset);
            for (int at = table + 12; at < length; at += opcode == Opcodes.TABLESWITCH ? 4 : 8) {
                moved.putInt(at, labels[offset + moved.getInt(at)] - newOffset);
            }
        }
        return moved.array();
    }

    private int switchTable() {
        return (offset + 4) & ~3;
    }
}
