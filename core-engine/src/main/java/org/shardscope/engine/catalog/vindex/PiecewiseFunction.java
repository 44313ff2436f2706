package org.shardscope.engine.catalog.vindex;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code cfc}: a value is cut at {@code offsets} and each piece is hashed alone, so a prefix has a key range. */
public record PiecewiseFunction(SimpleFunction digest, List<Integer> offsets) implements KeyFunction {
    @Override
    public int cost() {
        return 1;
    }

    @Override
    public Input input(int column) {
        return Input.BYTES;
    }

    @Override
    public byte @Nullable [] apply(List<VindexValue> values) {
        byte[] value = values.getFirst().bytes();
        int lastOffset = offsets.isEmpty() ? 0 : offsets.getLast();
        if (value.length < lastOffset) {
            return null;
        }
        ByteArrayOutputStream id = wholePieces(value);
        id.writeBytes(piece(value, lastOffset, value.length));
        return id.toByteArray();
    }

    byte[] ofPrefix(byte[] prefix) {
        return digest == SimpleFunction.BINARY ? prefix : wholePieces(prefix).toByteArray();
    }

    private ByteArrayOutputStream wholePieces(byte[] value) {
        ByteArrayOutputStream id = new ByteArrayOutputStream();
        int start = 0;
        for (int end : offsets) {
            if (end > value.length) {
                break;
            }
            id.writeBytes(piece(value, start, end));
            start = end;
        }
        return id;
    }

    private byte[] piece(byte[] value, int start, int end) {
        byte[] hashed = requireNonNull(digest.apply(VindexValue.ofBytes(Arrays.copyOfRange(value, start, end))));
        return Arrays.copyOf(hashed, Math.min(hashed.length, end - start));
    }
}
