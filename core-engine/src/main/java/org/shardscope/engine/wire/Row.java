package org.shardscope.engine.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.SqlText;

/**
 * One row, as its packet in the text protocol. Cells are located only when one is asked for, so a row that nobody
 * looks at passes through undecoded. Callers must not change the payload.
 */
public final class Row {
    private static final int NULL_MARK = 0xFB;
    private static final int TWO_BYTE_LENGTH = 0xFC;
    private static final int THREE_BYTE_LENGTH = 0xFD;
    private static final int EIGHT_BYTE_LENGTH = 0xFE;

    private final byte[] payload;
    private final int size;
    /** Each cell's offset and length; the length of NULL is -1. */
    private int @Nullable [] spans;

    public Row(byte[] payload, int size) {
        this.payload = payload;
        this.size = size;
    }

    /** A null cell is SQL NULL. */
    public static Row of(List<byte @Nullable []> cells) {
        int capacity = 0;
        for (byte[] cell : cells) {
            capacity += cell == null ? 1 : prefixLength(cell.length) + cell.length;
        }
        ByteBuffer out = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
        for (byte[] cell : cells) {
            if (cell == null) {
                out.put((byte) NULL_MARK);
                continue;
            }
            switch (prefixLength(cell.length)) {
                case 1 -> out.put((byte) cell.length);
                case 3 -> out.put((byte) TWO_BYTE_LENGTH).putShort((short) cell.length);
                case 4 -> out.putInt(cell.length << 8 | THREE_BYTE_LENGTH);
                default -> out.put((byte) EIGHT_BYTE_LENGTH).putLong(cell.length);
            }
            out.put(cell);
        }
        return new Row(out.array(), cells.size());
    }

    public static Row ofText(@Nullable String... cells) {
        List<byte @Nullable []> encoded = new ArrayList<>();
        for (String cell : cells) {
            encoded.add(cell == null ? null : SqlText.encode(cell));
        }
        return of(encoded);
    }

    public static Row ofNulls(int size) {
        byte[] payload = new byte[size];
        Arrays.fill(payload, (byte) NULL_MARK);
        return new Row(payload, size);
    }

    /** This row's cells, then the other's. */
    public Row followedBy(Row other) {
        byte[] both = Arrays.copyOf(payload, payload.length + other.payload.length);
        System.arraycopy(other.payload, 0, both, payload.length, other.payload.length);
        return new Row(both, size + other.size);
    }

    private static int prefixLength(int length) {
        return length < NULL_MARK ? 1 : length < 1 << 16 ? 3 : length < 1 << 24 ? 4 : 9;
    }

    public byte[] payload() {
        return payload;
    }

    public int size() {
        return size;
    }

    public boolean isNull(int column) {
        return length(column) < 0;
    }

    /** Where the cell starts in {@link #payload()}. */
    public int offset(int column) {
        return spans()[2 * column];
    }

    /** The cell's length in bytes, or -1 for NULL. */
    public int length(int column) {
        return spans()[2 * column + 1];
    }

    public byte @Nullable [] bytes(int column) {
        return isNull(column) ? null : Arrays.copyOfRange(payload, offset(column), offset(column) + length(column));
    }

    /** The cell of a numeric, temporal or UTF-8 column. */
    public @Nullable String text(int column) {
        return isNull(column) ? null : SqlText.decode(payload, offset(column), length(column));
    }

    private int[] spans() {
        int[] found = spans;
        if (found == null) {
            found = new int[2 * size];
            int at = 0;
            for (int column = 0; column < size; column++) {
                int first = payload[at++] & 0xFF;
                int lengthBytes = first == TWO_BYTE_LENGTH
                        ? 2
                        : first == THREE_BYTE_LENGTH ? 3 : first == EIGHT_BYTE_LENGTH ? 8 : 0;
                int length = first == NULL_MARK ? -1 : lengthBytes == 0 ? first : 0;
                for (int i = 0; i < Math.min(lengthBytes, Integer.BYTES); i++) {
                    length |= (payload[at + i] & 0xFF) << (8 * i);
                }
                at += lengthBytes;
                found[2 * column] = at;
                found[2 * column + 1] = length;
                at += Math.max(length, 0);
            }
            spans = found;
        }
        return found;
    }
}
