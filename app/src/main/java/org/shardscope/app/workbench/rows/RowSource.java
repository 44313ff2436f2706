package org.shardscope.app.workbench.rows;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.sql.ResultColumn;

/** The rows of a result in some order, counted from 0. Calls that give values block. */
public interface RowSource {
    /** Rows from number {@code first} on. */
    record Page(int first, List<byte[] @Nullable []> rows) {}

    interface RowConsumer {
        void accept(byte[] @Nullable [] row) throws IOException;
    }

    List<ResultColumn> columns();

    int size();

    /** A page that holds the row. */
    Page page(int row) throws IOException;

    /** Where the row came in the server's order. */
    default int original(int row) {
        return row;
    }

    /** Passes on the rows from {@code from} up to but not including {@code to}. */
    default void forEach(int from, int to, RowConsumer consumer) throws IOException {
        for (int row = from; row < to; ) {
            Page page = page(row);
            for (; row < Math.min(to, page.first() + page.rows().size()); row++) {
                consumer.accept(page.rows().get(row - page.first()));
            }
        }
    }

    default byte[] @Nullable [] row(int row) throws IOException {
        Page page = page(row);
        return page.rows().get(row - page.first());
    }

    default Optional<byte[]> value(int row, int column) throws IOException {
        return Optional.ofNullable(row(row)[column]);
    }
}
