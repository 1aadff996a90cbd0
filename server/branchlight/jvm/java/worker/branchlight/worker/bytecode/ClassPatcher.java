package branchlight.worker.bytecode;

import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Copies a class file, letting a patch add to the code of its methods. */
public final class ClassPatcher {
    private ClassPatcher() {}

    /** A method that its patch would make too large stays as it was. */
    public static byte[] patch(byte[] file, Predicate<Reference> wanted, Consumer<MethodCode> patch) {
        ByteBuffer in = ByteBuffer.wrap(file);
        Bytes out = new Bytes().add(Bytes.take(in, 8));
        Pool pool = new Pool(in);
        String owner = pool.classAt(in.getChar(in.position() + 2));
        int interfaces = in.getChar(in.position() + 6);
        Bytes body = new Bytes().add(Bytes.take(in, 8 + 2 * interfaces));
        for (int table = 0; table < 2; table++) { // fields and methods have one layout
            int members = Bytes.u2(in);
            body.u2(members);
            for (int i = 0; i < members; i++) {
                int access = Bytes.u2(in);
                int name = Bytes.u2(in);
                int descriptor = Bytes.u2(in);
                int attributes = Bytes.u2(in);
                body.u2(access).u2(name).u2(descriptor).u2(attributes);
                Reference member = new Reference(owner, pool.textAt(name), pool.textAt(descriptor));
                for (int j = 0; j < attributes; j++) {
                    int kind = Bytes.u2(in);
                    byte[] attribute = Bytes.take(in, in.getInt());
                    if (pool.textAt(kind).equals("Code") && wanted.test(member)) {
                        MethodCode code = new MethodCode(member, Modifier.isStatic(access), attribute, pool);
                        patch.accept(code);
                        attribute = patchedOr(attribute, code);
                    }
                    body.attribute(kind, attribute);
                }
            }
        }
        pool.writeTo(out);
        return out.add(body.toByteArray()).add(Bytes.take(in, in.remaining())).toByteArray();
    }

    /** The code of its methods, to be read. */
    public static List<MethodCode> methods(byte[] file) {
        List<MethodCode> methods = new ArrayList<>();
        patch(file, method -> true, methods::add);
        return methods;
    }

    /** Of any class but Object. */
    public static String superclass(byte[] file) {
        ByteBuffer in = ByteBuffer.wrap(file).position(8);
        Pool pool = new Pool(in);
        return pool.classAt(in.getChar(in.position() + 4));
    }

    private static byte[] patchedOr(byte[] original, MethodCode code) {
        try {
            return code.patched();
        } catch (MethodCode.TooLarge e) {
            return original;
        }
    }
}
