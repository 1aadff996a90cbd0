package branchlight.worker.bytecode;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A constant pool: the entries that a class came with, and those added after them. */
final class Pool {
    static final int FIELD = 9;
    static final int METHOD = 10;
    private static final int UTF8 = 1;
    private static final int CLASS = 7;
    private static final int STRING = 8;
    private static final int NAME_AND_TYPE = 12;

    private final ByteBuffer file;
    private final int[] offsets;
    private final String[] texts;
    private final Bytes entries = new Bytes();
    private final Map<Object, Integer> added = new HashMap<>();
    private int count;

    Pool() {
        this(ByteBuffer.wrap(new byte[] {0, 1}));
    }

    /** Reads the pool at the buffer's position, and moves past it. */
    Pool(ByteBuffer in) {
        file = in;
        count = Bytes.u2(in);
        offsets = new int[count];
        texts = new String[count];
        int start = in.position();
        for (int index = 1; index < count; index++) {
            int tag = in.get();
            offsets[index] = in.position();
            int length = switch (tag) {
                case UTF8 -> 2 + in.getChar(in.position());
                case CLASS, STRING, 16, 19, 20 -> 2;
                case 15 -> 3;
                case 3, 4, FIELD, METHOD, 11, NAME_AND_TYPE, 17, 18 -> 4;
                case 5, 6 -> 8;
                default -> throw new IllegalArgumentException("Unknown constant pool tag");
            };
            index += tag == 5 || tag == 6 ? 1 : 0; // a long or a double takes two places
            in.position(in.position() + length);
        }
        entries.write(in.array(), start, in.position() - start);
    }

    String textAt(int index) {
        if (texts[index] == null) {
            try {
                texts[index] = DataInputStream.readUTF(
                        new DataInputStream(new ByteArrayInputStream(file.array(), offsets[index], 1 << 17)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return texts[index];
    }

    String classAt(int index) {
        return textAt(part(index, 0));
    }

    /** Empty for a constant of another kind. */
    Optional<String> stringAt(int index) {
        return file.get(offsets[index] - 1) == STRING ? Optional.of(textAt(part(index, 0))) : Optional.empty();
    }

    Reference referenceAt(int index) {
        int nameAndType = part(index, 1);
        return new Reference(
                classAt(part(index, 0)), textAt(part(nameAndType, 0)), textAt(part(nameAndType, 1)));
    }

    int text(String text) {
        Integer known = added.get(text);
        if (known != null) {
            return known;
        }
        try {
            new DataOutputStream(entries.u1(UTF8)).writeUTF(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        added.put(text, count);
        return count++;
    }

    int type(String internalName) {
        return entry(List.of(CLASS, text(internalName)));
    }

    int string(String value) {
        return entry(List.of(STRING, text(value)));
    }

    int member(int tag, String owner, String name, String descriptor) {
        return entry(List.of(tag, type(owner), entry(List.of(NAME_AND_TYPE, text(name), text(descriptor)))));
    }

    void writeTo(Bytes out) {
        if (count > 0xffff) {
            throw new IllegalArgumentException("The constant pool is full");
        }
        out.u2(count).add(entries.toByteArray());
    }

    private int part(int index, int which) {
        return file.getChar(offsets[index] + 2 * which);
    }

    private int entry(List<Integer> tagAndParts) {
        Integer known = added.get(tagAndParts);
        if (known != null) {
            return known;
        }
        entries.u1(tagAndParts.get(0));
        for (int i = 1; i < tagAndParts.size(); i++) {
            entries.u2(tagAndParts.get(i));
        }
        added.put(tagAndParts, count);
        return count++;
    }
}
