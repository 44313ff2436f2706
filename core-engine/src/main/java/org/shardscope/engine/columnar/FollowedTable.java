package org.shardscope.engine.columnar;

import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collations;
import org.shardscope.engine.binlog.RowChange;
import org.shardscope.engine.plan.context.StoredTable;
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

    final StoredTable layout;
    /** The table's name in the column store. */
    final String stored;

    private final DuckDBConnection store;
    private final Collations collations;
    private Changes batch;
    private @Nullable InitialCopy copy;
    private boolean ready;
    private long rows;

    private FollowedTable(StoredTable layout, String stored, DuckDBConnection store, Collations collations) {
        this.layout = layout;
        this.stored = stored;
        this.store = store;
        this.collations = collations;
        batch = new Changes(layout, store, collations);
    }

    static FollowedTable reopen(StoredTable layout, String stored, LearnerContext place) throws SQLException {
        FollowedTable table = new FollowedTable(layout, stored, place.store(), place.database().collations);
        table.rows = Long.parseLong(ColumnDatabase.query(place.store(), "SELECT count(*) FROM " + stored)
                .getFirst()
                .getFirst());
        table.ready = true;
        return table;
    }

    static FollowedTable copy(StoredTable layout, ServerAddress source, LearnerContext place) throws SQLException {
        String stored =
                "t" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        Collations collations = place.database().collations;
        FollowedTable table = new FollowedTable(layout, stored, place.store(), collations);
        table.run("CREATE TABLE " + stored + "_since" + ColumnAppender.definition(layout.columns(), collations));
        table.run("CREATE TABLE " + stored + "_touched" + ColumnAppender.definition(layout.keyColumns(), collations));
        table.copy = new InitialCopy(place.database(), source, layout, stored, place.wake());
        return table;
    }

    /** Throws {@link ColumnAppender.Unstorable} if the change does not fit the layout. */
    void apply(RowChange change) throws SQLException {
        if (!batch.accepts(change)) {
            flush();
        }
        batch.add(change, !ready);
        if (batch.size() >= BATCH_ROWS || batch.bytes() >= BATCH_BYTES) {
            flush();
        }
    }

    void flush() throws SQLException {
        Changes changes = batch;
        batch = new Changes(layout, store, collations);
        String target = copy == null ? stored : stored + "_since";
        if (changes.removesRows()) {
            changes.listRemoved("changed");
            rows -= deleteKeys(target, "changed");
            if (copy != null) {
                run("INSERT INTO " + stored + "_touched SELECT * FROM changed");
            }
        }
        rows += changes.appendAdded(target);
    }

    private long deleteKeys(String table, String keys) throws SQLException {
        return run("DELETE FROM " + table + " AS t USING " + keys + " AS k WHERE " + Changes.sameKey(layout));
    }

    /** The copy, until {@link #mergeCopy}. */
    @Nullable
    InitialCopy copy() {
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
        return ColumnDatabase.run(store, sql);
    }
}
