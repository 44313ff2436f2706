package org.shardscope.engine.columnar;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collations;
import org.shardscope.engine.binlog.LoggedTable;
import org.shardscope.engine.binlog.RowChange;
import org.shardscope.engine.plan.column.StoredColumn;
import org.shardscope.engine.plan.column.StoredTable;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerAddress;

/**
 * One shard's rows of one table.
 *
 * <p>The copy reads a snapshot of its own, from some time after the learner's position. Changes wait in a second table
 * until it ends, and then replace its rows by key. So the table is right once the learner has passed that snapshot.
 */
final class FollowedTable {
    private static final int BATCH_ROWS = 50_000;
    private static final int BATCH_BYTES = 16 << 20;

    /** The last change of one key. {@code existed} is whether the table may have a row for it. */
    private record Change(Row row, boolean present, boolean existed) {}

    final StoredTable layout;
    /** The table's name in the column store. */
    final String stored;

    private final DuckDBConnection store;
    private final Collations collations;
    private final Map<Object, Change> batch = new LinkedHashMap<>();
    private long batchBytes;
    private @Nullable LoggedTable logged;
    private int[] cells = {};
    private int[] keyCells = {};
    private @Nullable Copy copy;
    private boolean ready;
    private long rows;

    private FollowedTable(StoredTable layout, String stored, DuckDBConnection store, Collations collations) {
        this.layout = layout;
        this.stored = stored;
        this.store = store;
        this.collations = collations;
    }

    static FollowedTable reopen(StoredTable layout, String stored, Workplace place) throws SQLException {
        FollowedTable table = new FollowedTable(layout, stored, place.store(), place.database().collations);
        table.rows = Long.parseLong(Database.query(place.store(), "SELECT count(*) FROM " + stored)
                .getFirst()
                .getFirst());
        table.ready = true;
        return table;
    }

    static FollowedTable copy(StoredTable layout, ServerAddress source, Workplace place) throws SQLException {
        String stored =
                "t" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        Collations collations = place.database().collations;
        FollowedTable table = new FollowedTable(layout, stored, place.store(), collations);
        table.run("CREATE TABLE " + stored + "_since" + RowWriter.definition(layout.columns(), collations));
        table.run("CREATE TABLE " + stored + "_touched" + RowWriter.definition(layout.keyColumns(), collations));
        table.copy = new Copy(place.database(), source, layout, stored, place.wake());
        return table;
    }

    /** Throws {@link RowWriter.Unstorable} if the change does not fit the layout. */
    void apply(RowChange change) throws SQLException {
        if (!change.table().equals(logged)) {
            flush();
            cells = cellsOf(layout.columns(), change.table());
            keyCells = cellsOf(layout.keyColumns(), change.table());
            logged = change.table();
        }
        if (change.before() instanceof Row before) {
            note(before, false, true);
        }
        if (change.after() instanceof Row after) {
            note(after, true, !ready);
        }
        if (batch.size() >= BATCH_ROWS || batchBytes >= BATCH_BYTES) {
            flush();
        }
    }

    private void note(Row row, boolean present, boolean existed) {
        List<byte @Nullable []> key = new ArrayList<>(keyCells.length);
        for (int cell : keyCells) {
            key.add(row.bytes(cell));
        }
        batch.merge(
                ByteBuffer.wrap(Row.of(key).payload()),
                new Change(row, present, existed),
                (earlier, later) -> new Change(row, present, earlier.existed));
        batchBytes += row.payload().length;
    }

    private static int[] cellsOf(List<StoredColumn> columns, LoggedTable table) {
        return columns.stream()
                .mapToInt(column -> {
                    int cell = table.columns().indexOf(column.name());
                    if (cell < 0) {
                        throw new RowWriter.Unstorable(column.name());
                    }
                    return cell;
                })
                .toArray();
    }

    void flush() throws SQLException {
        List<Change> changes = List.copyOf(batch.values());
        batch.clear();
        batchBytes = 0;
        String target = copy == null ? stored : stored + "_since";
        if (changes.stream().anyMatch(Change::existed)) {
            run("CREATE OR REPLACE TEMPORARY TABLE changed" + RowWriter.definition(layout.keyColumns(), collations));
            write(
                    "changed",
                    layout.keyColumns(),
                    keyCells,
                    changes.stream().filter(Change::existed).toList());
            rows -= deleteKeys(target, "changed");
            if (copy != null) {
                run("INSERT INTO " + stored + "_touched SELECT * FROM changed");
            }
        }
        List<Change> present = changes.stream().filter(Change::present).toList();
        write(target, layout.columns(), cells, present);
        rows += present.size();
    }

    private void write(String table, List<StoredColumn> columns, int[] places, List<Change> changes)
            throws SQLException {
        if (!changes.isEmpty()) {
            try (RowWriter writer = new RowWriter(store, table, columns, collations)) {
                for (Change change : changes) {
                    writer.write(change.row, places);
                }
            }
        }
    }

    private long deleteKeys(String table, String keys) throws SQLException {
        return run("DELETE FROM " + table + " AS t USING " + keys + " AS k WHERE "
                + layout.keyColumns().stream()
                        .map(column -> "t." + column.sql() + " = k." + column.sql())
                        .collect(Collectors.joining(" AND ")));
    }

    /** The copy, until {@link #mergeCopy}. */
    @Nullable
    Copy copy() {
        return copy;
    }

    /** The transaction must have begun after the copy ended. */
    void mergeCopy() throws SQLException {
        rows += Objects.requireNonNull(copy).rows() - deleteKeys(stored, stored + "_touched");
        run("INSERT INTO " + stored + " SELECT * FROM " + stored + "_since");
        dropHelpers();
        copy = null;
    }

    boolean isReady() {
        return ready;
    }

    /** The learner has passed the copy's snapshot. */
    void markReady() {
        ready = true;
    }

    long rows() {
        return copy == null ? rows : copy.rows();
    }

    void abandon() {
        if (copy != null) {
            copy.cancel();
        }
    }

    void drop() throws SQLException {
        abandon();
        dropHelpers();
        run("DROP TABLE IF EXISTS " + stored);
    }

    private void dropHelpers() throws SQLException {
        run("DROP TABLE IF EXISTS " + stored + "_since");
        run("DROP TABLE IF EXISTS " + stored + "_touched");
    }

    private long run(String sql) throws SQLException {
        return Database.run(store, sql);
    }
}
