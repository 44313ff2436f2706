package org.shardscope.engine.wire;

import java.util.Arrays;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/** Reads the fields of one payload. Reading past its end is MySQL's "malformed packet" error. */
public final class PayloadReader {
    private final byte[] payload;
    private int at;

    public PayloadReader(byte[] payload) {
        this.payload = payload;
    }

    public static SqlError malformed() {
        return new SqlError(ErrorCode.MALFORMED_PACKET, "Malformed communication packet");
    }

    public int remaining() {
        return payload.length - at;
    }

    public PayloadReader skip(long count) {
        if (count < 0 || count > remaining()) {
            throw malformed();
        }
        at += (int) count;
        return this;
    }

    public int int1() {
        return (int) fixed(1);
    }

    public int int2() {
        return (int) fixed(2);
    }

    public int int4() {
        return (int) fixed(4);
    }

    /** An unsigned little-endian integer of {@code width} bytes. */
    public long fixed(int width) {
        int start = at;
        skip(width);
        long value = 0;
        for (int i = 0; i < width; i++) {
            value |= (payload[start + i] & 0xFFL) << (8 * i);
        }
        return value;
    }

    public long lengthEncoded() {
        int first = int1();
        return switch (first) {
            case 0xFC -> fixed(2);
            case 0xFD -> fixed(3);
            case 0xFE -> fixed(8);
            case 0xFB, 0xFF -> throw malformed();
            default -> first;
        };
    }

    public byte[] bytes(long count) {
        int start = at;
        skip(count);
        return Arrays.copyOfRange(payload, start, at);
    }

    public byte[] lengthEncodedBytes() {
        return bytes(lengthEncoded());
    }

    public String lengthEncodedText() {
        return SqlText.decode(lengthEncodedBytes());
    }

    /** The bytes up to a NUL, or to the end where a peer leaves the last NUL out. */
    public byte[] terminatedBytes() {
        int end = at;
        while (end < payload.length && payload[end] != 0) {
            end++;
        }
        byte[] bytes = bytes(end - at);
        skip(Math.min(1, remaining()));
        return bytes;
    }

    public String terminatedText() {
        return SqlText.decode(terminatedBytes());
    }

    public byte[] rest() {
        return bytes(remaining());
    }
}
