package org.shardscope.engine.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/** Makes and reshapes the results that the gateway gives by itself. */
public final class Results {
    private Results() {}

    public static List<ColumnDefinition> textColumns(String... names) {
        return Stream.of(names)
                .map(name -> ColumnDefinition.computed(name, ColumnType.TEXT))
                .toList();
    }

    public static RowStream table(Stream<Row> rows, String... columnNames) {
        return RowStream.of(textColumns(columnNames), rows.toList());
    }

    public static List<byte @Nullable []> cells(Row row) {
        List<byte @Nullable []> cells = new ArrayList<>(row.size());
        for (int column = 0; column < row.size(); column++) {
            cells.add(row.bytes(column));
        }
        return cells;
    }

    public static Row withCell(Row row, int column, String text) {
        List<byte @Nullable []> cells = cells(row);
        cells.set(column, SqlText.encode(text));
        return Row.of(cells);
    }

    /** Reads a small result whole, and changes its rows. */
    public static Reply edit(Reply reply, UnaryOperator<Stream<Row>> change) {
        return reply instanceof RowStream rows
                ? RowStream.of(
                        rows.columns(), change.apply(rows.toList().stream()).toList())
                : reply;
    }

    /** The replies of several shards to one statement, as one. */
    public static Reply concatenate(List<? extends Reply> replies) {
        if (replies.size() == 1) {
            return replies.getFirst();
        }
        if (!(replies.getFirst() instanceof RowStream first)) {
            return new Ok(
                    replies.stream()
                            .mapToLong(reply -> ((Ok) reply).affectedRows())
                            .sum(),
                    0,
                    0,
                    "");
        }
        List<RowStream> streams = replies.stream().map(RowStream.class::cast).toList();
        if (streams.stream()
                .anyMatch(other -> other.columns().size() != first.columns().size())) {
            throw SqlError.general("The shards' results have different columns");
        }
        return new RowStream() {
            @Override
            public List<ColumnDefinition> columns() {
                return first.columns();
            }

            @Override
            public @Nullable Row next() {
                for (RowStream stream : streams) {
                    Row row = stream.next();
                    if (row != null) {
                        return row;
                    }
                }
                return null;
            }

            @Override
            public void close() {
                streams.forEach(RowStream::close);
            }
        };
    }
}
