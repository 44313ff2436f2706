package org.shardscope.engine.exec.read;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.wire.Row;

/** A stable sort of any number of rows in bounded memory: add them all, then read them back. */
final class Sorter implements Cursor {
    /** Bounds the open files and their buffers. */
    private static final int MAX_RUNS = 256;

    private static final int MIN_ROWS_BEFORE_TRIM = 1024;

    private final RowOrder order;
    private final RowBuffer buffer;
    private final long wanted;
    private final List<Cursor> runs = new ArrayList<>();
    private @Nullable Cursor sorted;

    /** Rows past the first {@code wanted} may be dropped. */
    Sorter(RowOrder order, long memory, long wanted) {
        this.order = order;
        this.buffer = new RowBuffer(memory);
        this.wanted = wanted;
    }

    void add(Row row) {
        buffer.add(row);
        if (buffer.isFull()) {
            runs.add(SpillFile.of(Cursor.over(sortBuffer())));
            if (runs.size() == MAX_RUNS) {
                mergeRuns();
            }
        } else if (buffer.size() > MIN_ROWS_BEFORE_TRIM && buffer.size() / 2 > wanted) {
            sortBuffer().forEach(buffer::add);
        }
    }

    private void mergeRuns() {
        try (Cursor merged = new MergeCursor(List.copyOf(runs), order)) {
            runs.clear();
            runs.add(SpillFile.of(merged));
        }
    }

    private List<Row> sortBuffer() {
        List<Row> rows = buffer.drain();
        rows.sort(order);
        return rows.size() > wanted ? rows.subList(0, (int) wanted) : rows;
    }

    @Override
    public @Nullable Row next() {
        Cursor rows = sorted;
        if (rows == null) {
            runs.add(Cursor.over(sortBuffer()));
            rows = runs.size() == 1 ? runs.getFirst() : new MergeCursor(runs, order);
            sorted = rows;
        }
        return rows.next();
    }

    @Override
    public void close() {
        Cursor.closeAll(runs);
    }
}
