package org.shardscope.engine.exec.read;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.wire.Row;

/** Rows held in memory, with an estimate of the heap that they take. */
final class RowBuffer {
    /** The row object, its two arrays, and a slot in a list or hash table. */
    private static final int ROW_OVERHEAD = 96;

    private final long budget;
    private List<Row> rows = new ArrayList<>();
    private long bytes;

    RowBuffer(long budget) {
        this.budget = budget;
    }

    static long footprint(Row row) {
        return ROW_OVERHEAD + row.payload().length + 8L * row.size();
    }

    void add(Row row) {
        rows.add(row);
        bytes += footprint(row);
    }

    /** Reads from the input until the buffer is full, and says whether the input may have more. */
    boolean fill(Cursor input) {
        while (!isFull()) {
            Row row = input.next();
            if (row == null) {
                return false;
            }
            add(row);
        }
        return true;
    }

    boolean isFull() {
        return bytes >= budget;
    }

    int size() {
        return rows.size();
    }

    /** Hands over the rows and starts empty again. */
    List<Row> drain() {
        List<Row> drained = rows;
        rows = new ArrayList<>();
        bytes = 0;
        return drained;
    }
}
