package org.shardscope.engine.wire;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ColumnDefinition;

/** Rows that are produced as they are asked for, so a slow reader holds back the servers. */
public non-sealed interface RowStream extends Reply, AutoCloseable {
    List<ColumnDefinition> columns();

    /** Returns the next row, or null after the last one and from then on. */
    @Nullable
    Row next();

    /** Frees the source, discarding unread rows. Closing twice is harmless. */
    @Override
    void close();

    /** Reads all remaining rows and closes the stream. */
    default List<Row> toList() {
        try (RowStream stream = this) {
            List<Row> rows = new ArrayList<>();
            for (Row row = stream.next(); row != null; row = stream.next()) {
                rows.add(row);
            }
            return rows;
        }
    }

    static RowStream of(List<ColumnDefinition> columns, List<Row> rows) {
        Iterator<Row> remaining = rows.iterator();
        return new RowStream() {
            @Override
            public List<ColumnDefinition> columns() {
                return columns;
            }

            @Override
            public @Nullable Row next() {
                return remaining.hasNext() ? remaining.next() : null;
            }

            @Override
            public void close() {}
        };
    }
}
