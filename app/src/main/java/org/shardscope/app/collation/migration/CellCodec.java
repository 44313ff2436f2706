package org.shardscope.app.collation.migration;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Joins byte strings so that they can be told apart again. */
final class CellCodec {
    private CellCodec() {}

    static byte[] pack(List<byte[]> cells) {
        int size = 0;
        for (byte[] cell : cells) {
            size += Integer.BYTES + cell.length;
        }
        ByteBuffer packed = ByteBuffer.allocate(size);
        for (byte[] cell : cells) {
            packed.putInt(cell.length).put(cell);
        }
        return packed.array();
    }

    static List<byte[]> unpack(byte[] packed) {
        List<byte[]> cells = new ArrayList<>();
        for (ByteBuffer rest = ByteBuffer.wrap(packed); rest.hasRemaining(); ) {
            byte[] cell = new byte[rest.getInt()];
            rest.get(cell);
            cells.add(cell);
        }
        return cells;
    }
}
