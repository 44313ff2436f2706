package org.shardscope.engine.wire;

import java.util.Arrays;
import org.shardscope.engine.value.SqlText;

/** Builds one payload. */
public final class PayloadWriter {
    private byte[] buffer = new byte[64];
    private int length;

    public PayloadWriter int1(int value) {
        return fixed(value, 1);
    }

    public PayloadWriter int2(int value) {
        return fixed(value, 2);
    }

    public PayloadWriter int4(int value) {
        return fixed(value, 4);
    }

    /** The low {@code width} bytes of the value, least significant first. */
    public PayloadWriter fixed(long value, int width) {
        reserve(width);
        for (int i = 0; i < width; i++) {
            buffer[length++] = (byte) (value >> (8 * i));
        }
        return this;
    }

    public PayloadWriter lengthEncoded(long unsigned) {
        if (unsigned < 0 || unsigned >= 1 << 24) {
            return int1(0xFE).fixed(unsigned, 8);
        }
        if (unsigned >= 1 << 16) {
            return int1(0xFD).fixed(unsigned, 3);
        }
        return unsigned >= 0xFB ? int1(0xFC).fixed(unsigned, 2) : fixed(unsigned, 1);
    }

    public PayloadWriter bytes(byte[] bytes) {
        return bytes(bytes, 0, bytes.length);
    }

    public PayloadWriter bytes(byte[] bytes, int offset, int count) {
        reserve(count);
        System.arraycopy(bytes, offset, buffer, length, count);
        length += count;
        return this;
    }

    public PayloadWriter lengthEncodedBytes(byte[] bytes) {
        return lengthEncoded(bytes.length).bytes(bytes);
    }

    public PayloadWriter terminatedText(String text) {
        return bytes(SqlText.encode(text)).int1(0);
    }

    public PayloadWriter zeros(int count) {
        reserve(count);
        length += count;
        return this;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(buffer, length);
    }

    byte[] array() {
        return buffer;
    }

    int length() {
        return length;
    }

    private void reserve(int count) {
        if (count > buffer.length - length) {
            buffer = Arrays.copyOf(buffer, Math.max(length + count, 2 * buffer.length));
        }
    }
}
