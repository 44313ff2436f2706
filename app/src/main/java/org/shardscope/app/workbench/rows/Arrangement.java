package org.shardscope.app.workbench.rows;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ValueOrdering;

/** Which of a fetched result's rows are shown, and in what order. */
public record Arrangement(Optional<Sort> sort, String search) {
    public static final Arrangement NONE = new Arrangement(Optional.empty(), "");

    private static final int BYTES_PER_KEY = 56;

    public record Sort(int column, boolean descending) {
        /** What a click on a header leads to: up, down, and then unsorted. */
        public static Optional<Sort> next(Optional<Sort> now, int column) {
            return now.filter(sort -> sort.column == column).isEmpty()
                    ? Optional.of(new Sort(column, false))
                    : now.filter(sort -> !sort.descending).map(_ -> new Sort(column, true));
        }
    }

    /** Reads every row, and stops if interrupted. NULL sorts first, and ties keep the server's order. */
    public RowSource of(RowStore rows, List<ColumnOrder> orders) throws IOException {
        List<Predicate<byte[]>> matches = search.isEmpty()
                ? List.of()
                : orders.stream().map(order -> order.containing(search)).toList();
        Optional<ColumnOrder> by = sort.map(chosen -> orders.get(chosen.column()));
        byte[] @Nullable [] keys = new byte[by.isPresent() ? rows.size() : 0][];
        IntStream.Builder kept = IntStream.builder();
        long room = Runtime.getRuntime().maxMemory() / 4;
        for (int row = 0; row < rows.size(); ) {
            for (byte[] @Nullable [] values : rows.page(row).rows()) {
                if (search.isEmpty() || anyMatches(matches, values)) {
                    kept.add(row);
                    byte[] value = by.isPresent() ? values[sort.orElseThrow().column()] : null;
                    if (value != null) {
                        byte[] key = by.orElseThrow().key(value);
                        keys[row] = key;
                        room -= BYTES_PER_KEY + key.length;
                    }
                }
                row++;
            }
            if (room < 0) {
                throw new IOException("This column is too large to sort here. Add ORDER BY to the query.");
            }
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException();
            }
        }
        if (by.isEmpty()) {
            return rows.select(kept.build().toArray());
        }
        ValueOrdering ordering = by.get().ordering();
        Comparator<byte[]> up = Comparator.nullsFirst((a, b) -> ordering.compare(a, 0, a.length, b, 0, b.length));
        Comparator<byte[]> direction = sort.orElseThrow().descending() ? up.reversed() : up;
        return rows.select(kept.build()
                .boxed()
                .sorted((a, b) -> direction.compare(keys[a], keys[b]))
                .mapToInt(Integer::intValue)
                .toArray());
    }

    private static boolean anyMatches(List<Predicate<byte[]>> matches, byte[] @Nullable [] values) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] != null && matches.get(i).test(values[i])) {
                return true;
            }
        }
        return false;
    }
}
