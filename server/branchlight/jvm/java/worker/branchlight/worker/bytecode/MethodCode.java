package branchlight.worker.bytecode;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The Code attribute of a method that is being patched. */
public final class MethodCode {
    /** With its patches, the method would be over a limit of the class file format. */
    static final class TooLarge extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    public final Reference method;
    public final boolean isStatic;
    public final List<Instruction> instructions = new ArrayList<>();
    /** Runs once for each call, before all else. */
    public final Snippet entry;

    private final Pool pool;
    private final ByteBuffer in;
    private final int maxStack;
    private final int maxLocals;
    /** By an instruction's old offset: where jumps to it now go, and where it is itself. */
    private final int[] labels;
    private final int[] places;

    MethodCode(Reference method, boolean isStatic, byte[] attribute, Pool pool) {
        this.method = method;
        this.isStatic = isStatic;
        this.pool = pool;
        entry = new Snippet(pool);
        in = ByteBuffer.wrap(attribute);
        maxStack = u2();
        maxLocals = u2();
        ByteBuffer code = ByteBuffer.wrap(Bytes.take(in, in.getInt()));
        for (int offset = 0; offset < code.limit(); ) {
            Instruction instruction = new Instruction(code, offset, pool);
            instructions.add(instruction);
            offset += instruction.length;
        }
        labels = new int[code.limit() + 1];
        places = new int[code.limit()];
    }

    byte[] patched() {
        Bytes out = new Bytes().u2(maxStack + Snippet.STACK).u2(maxLocals).u4(layOut()).add(entry.padded());
        for (Instruction instruction : instructions) {
            out.add(padded(instruction.before));
            out.add(instruction.movedTo(places[instruction.offset], labels));
            out.add(padded(instruction.after));
        }
        int handlers = u2();
        out.u2(handlers);
        for (int i = 0; i < handlers; i++) {
            out.u2(labels[u2()]).u2(labels[u2()]).u2(labels[u2()]).u2(u2());
        }
        Bytes attributes = new Bytes();
        int kept = 0;
        for (int left = u2(); left > 0; left--) {
            int name = u2();
            int end = in.getInt() + in.position();
            Bytes moved = switch (pool.textAt(name)) {
                case "LineNumberTable" -> lines();
                case "LocalVariableTable" -> variables();
                case "StackMapTable" -> frames();
                default -> null; // nothing else is read at run time
            };
            if (moved != null) {
                attributes.attribute(name, moved.toByteArray());
                kept++;
            }
            in.position(end);
        }
        return out.u2(kept).add(attributes.toByteArray()).toByteArray();
    }

    private int layOut() {
        int at = entry.padded().length;
        for (Instruction instruction : instructions) {
            labels[instruction.offset] = at;
            at += padded(instruction.before).length;
            places[instruction.offset] = at;
            at += instruction.length + padded(instruction.after).length;
        }
        if (at > 0xffff) {
            throw new TooLarge();
        }
        labels[places.length] = at;
        return at;
    }

    private Bytes lines() {
        int count = u2();
        Bytes out = new Bytes().u2(count);
        for (int i = 0; i < count; i++) {
            out.u2(start(u2())).u2(u2());
        }
        return out;
    }

    private Bytes variables() {
        int count = u2();
        Bytes out = new Bytes().u2(count);
        for (int i = 0; i < count; i++) {
            int start = u2();
            out.u2(start(start)).u2(labels[start + u2()] - start(start)).add(Bytes.take(in, 6));
        }
        return out;
    }

    /** The entry code belongs to the method's first line and sees its parameters. */
    private int start(int offset) {
        return offset == 0 ? 0 : labels[offset];
    }

    /** Writes each frame in its extended form, which has room for any distance from the one before. */
    private Bytes frames() {
        int count = u2();
        Bytes out = new Bytes().u2(count);
        for (int i = 0, offset = -1, previous = -1; i < count; i++) {
            int kind = in.get() & 0xff;
            offset += 1 + (kind < 128 ? kind % 64 : u2());
            kind = kind < 64 ? 251 : kind < 128 ? 247 : kind;
            out.u1(kind).u2(labels[offset] - previous - 1);
            previous = labels[offset];
            if (kind == 255) {
                for (int list = 0; list < 2; list++) {
                    int types = u2();
                    frameTypes(types, out.u2(types));
                }
            } else {
                frameTypes(kind == 247 ? 1 : kind - 251, out);
            }
        }
        return out;
    }

    private void frameTypes(int count, Bytes out) {
        for (int i = 0; i < count; i++) {
            int tag = in.get();
            out.u1(tag);
            if (tag == 7) {
                out.u2(u2());
            } else if (tag == 8) { // an object under construction, named by its `new` instruction
                out.u2(places[u2()]);
            }
        }
    }

    private int u2() {
        return Bytes.u2(in);
    }

    private static byte[] padded(Snippet snippet) {
        return snippet == null ? new byte[0] : snippet.padded();
    }
}
