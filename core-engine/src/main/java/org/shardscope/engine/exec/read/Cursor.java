package org.shardscope.engine.exec.read;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** The rows of a running operator. */
interface Cursor extends AutoCloseable {
    /** Returns the next row, or null after the last one and from then on. */
    @Nullable
    Row next();

    /** The columns, where the rows come straight from a server; otherwise none. */
    default List<ColumnDefinition> columns() {
        return List.of();
    }

    /** Frees connections and files. Closing twice is harmless. */
    @Override
    void close();

    static Cursor over(List<Row> rows) {
        Iterator<Row> remaining = rows.iterator();
        return new Cursor() {
            @Override
            public @Nullable Row next() {
                return remaining.hasNext() ? remaining.next() : null;
            }

            @Override
            public void close() {}
        };
    }

    static Cursor over(RowStream stream) {
        return new Cursor() {
            @Override
            public @Nullable Row next() {
                return stream.next();
            }

            @Override
            public List<ColumnDefinition> columns() {
                return stream.columns();
            }

            @Override
            public void close() {
                stream.close();
            }
        };
    }

    /** Closes every cursor, even if some fail, and throws the first failure. */
    static void closeAll(List<? extends Cursor> cursors) {
        RuntimeException first = null;
        for (Cursor cursor : cursors) {
            try {
                cursor.close();
            } catch (RuntimeException failure) {
                first = first == null ? failure : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
