package org.shardscope.engine.columnar;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collations;
import org.shardscope.engine.binlog.LoggedTable;
import org.shardscope.engine.binlog.RowChange;
import org.shardscope.engine.plan.context.StoredColumn;
import org.shardscope.engine.plan.context.StoredTable;
import org.shardscope.engine.wire.Row;

/** The net effect of some changes on one table: keys whose rows go, and rows that come. */
final class Changes {
    /** The last change of one key. {@code existed} is whether the table may have a row for it. */
    private record Change(Row row, boolean present, boolean existed) {}

    private final StoredTable layout;
    private final DuckDBConnection store;
    private final Collations collations;
    private final Map<Object, Change> byKey = new LinkedHashMap<>();
    private long bytes;
    private @Nullable LoggedTable logged;
    private int[] cells = {};
    private int[] keyCells = {};

    Changes(StoredTable layout, DuckDBConnection store, Collations collations) {
        this.layout = layout;
        this.store = store;
        this.collations = collations;
    }

    /** The condition that rows {@code t} and {@code k} have the same key. */
    static String sameKey(StoredTable layout) {
        return layout.keyColumns().stream()
                .map(column -> "t." + column.sql() + " = k." + column.sql())
                .collect(Collectors.joining(" AND "));
    }

    /** Whether the change has the columns of those before it. */
    boolean accepts(RowChange change) {
        return logged == null || logged.equals(change.table());
    }

    /**
     * Throws {@link ColumnAppender.Unstorable} if the change does not fit the layout.
     *
     * @param mayHaveInsert whether the table may already hold a row that this inserts
     */
    void add(RowChange change, boolean mayHaveInsert) {
        if (!accepts(change)) {
            throw new ColumnAppender.Unstorable(layout.name());
        }
        if (logged == null) {
            cells = cellsOf(layout.columns(), change.table());
            keyCells = cellsOf(layout.keyColumns(), change.table());
            logged = change.table();
        }
        if (change.before() instanceof Row before) {
            note(before, false, true);
        }
        if (change.after() instanceof Row after) {
            note(after, true, mayHaveInsert);
        }
    }

    private void note(Row row, boolean present, boolean existed) {
        List<byte @Nullable []> key = new ArrayList<>(keyCells.length);
        for (int cell : keyCells) {
            key.add(row.bytes(cell));
        }
        byKey.merge(
                ByteBuffer.wrap(Row.of(key).payload()),
                new Change(row, present, existed),
                (earlier, later) -> new Change(row, present, earlier.existed));
        bytes += row.payload().length;
    }

    private static int[] cellsOf(List<StoredColumn> columns, LoggedTable table) {
        return columns.stream()
                .mapToInt(column -> {
                    int cell = table.columns().indexOf(column.name());
                    if (cell < 0) {
                        throw new ColumnAppender.Unstorable(column.name());
                    }
                    return cell;
                })
                .toArray();
    }

    int size() {
        return byKey.size();
    }

    long bytes() {
        return bytes;
    }

    boolean removesRows() {
        return byKey.values().stream().anyMatch(Change::existed);
    }

    boolean addsRows() {
        return byKey.values().stream().anyMatch(Change::present);
    }

    /** Makes a temporary table of the keys whose rows go. */
    void listRemoved(String table) throws SQLException {
        ColumnDatabase.run(
                store,
                "CREATE OR REPLACE TEMPORARY TABLE " + table
                        + ColumnAppender.definition(layout.keyColumns(), collations));
        var _ = write(table, layout.keyColumns(), keyCells, Change::existed);
    }

    /** Appends the rows that come, and returns how many they are. */
    int appendAdded(String table) throws SQLException {
        return addsRows() ? write(table, layout.columns(), cells, Change::present) : 0;
    }

    private int write(String table, List<StoredColumn> columns, int[] places, Predicate<Change> wanted)
            throws SQLException {
        List<Change> chosen = byKey.values().stream().filter(wanted).toList();
        try (ColumnAppender writer = new ColumnAppender(store, table, columns, collations)) {
            for (Change change : chosen) {
                writer.write(change.row, places);
            }
        }
        return chosen.size();
    }
}
