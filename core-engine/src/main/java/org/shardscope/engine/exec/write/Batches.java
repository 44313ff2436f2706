package org.shardscope.engine.exec.write;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Cuts the input of a write into parts that fit in memory and in one statement. */
final class Batches {
    static final int MAX_ROWS = 500;
    private static final int MAX_BYTES = 4 << 20;

    private static final int MAX_INDIVISIBLE_ROWS = 100_000;

    private Batches() {}

    static void forEach(RowStream input, Consumer<List<Row>> action) {
        forEach(input, false, action);
    }

    /** Rows that are {@code indivisible} make one batch, if there are not too many for that. */
    static void forEach(RowStream input, boolean indivisible, Consumer<List<Row>> action) {
        List<Row> batch = new ArrayList<>();
        long bytes = 0;
        for (Row row = input.next(); row != null; row = input.next()) {
            batch.add(row);
            bytes += row.payload().length;
            if (indivisible && (batch.size() > MAX_INDIVISIBLE_ROWS || bytes > 8L * MAX_BYTES)) {
                throw SqlError.unsupported("RAND(seed) in a write across shards to more than 100,000 rows or 32 MB");
            }
            if (!indivisible && (batch.size() == MAX_ROWS || bytes >= MAX_BYTES)) {
                action.accept(batch);
                batch = new ArrayList<>();
                bytes = 0;
            }
        }
        if (!batch.isEmpty()) {
            action.accept(batch);
        }
    }

    static <T> List<List<T>> of(List<T> items) {
        List<List<T>> batches = new ArrayList<>();
        for (int start = 0; start < items.size(); start += MAX_ROWS) {
            batches.add(items.subList(start, Math.min(items.size(), start + MAX_ROWS)));
        }
        return batches;
    }

    /** As {@link #of}, for rows whose values will all be in the statement. */
    static List<List<RowImage>> ofWhole(List<RowImage> rows) {
        List<List<RowImage>> batches = new ArrayList<>();
        long bytes = 0;
        for (RowImage row : rows) {
            int size = row.row().payload().length;
            if (batches.isEmpty() || batches.getLast().size() == MAX_ROWS || bytes + size > MAX_BYTES) {
                batches.add(new ArrayList<>());
                bytes = 0;
            }
            batches.getLast().add(row);
            bytes += size;
        }
        return batches;
    }
}
