package branchlight.worker.bytecode;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** Big-endian output. */
final class Bytes extends ByteArrayOutputStream {
    static int u2(ByteBuffer in) {
        return in.getChar();
    }

    static byte[] take(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    Bytes u1(int value) {
        write(value);
        return this;
    }

    Bytes u2(int value) {
        return u1(value >> 8).u1(value);
    }

    Bytes u4(int value) {
        return u2(value >> 16).u2(value);
    }

    Bytes add(byte[] bytes) {
        writeBytes(bytes);
        return this;
    }

    Bytes attribute(int name, byte[] body) {
        return u2(name).u4(body.length).add(body);
    }
}
