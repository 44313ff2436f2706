package org.shardscope.engine.columnar;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.plan.context.ColumnCatalog;

/** What readers may know of the store. It changes with the store's commits, so a snapshot and its view agree. */
final class PublishedState {
    /** {@code cut} is the last that the applier has dealt with, whether or not each learner reached it. */
    record View(long cut, Map<ShardId, ShardView> shards) {
        boolean hasReached(Collection<ShardId> wanted, long earlierCut) {
            return cut >= earlierCut
                    && wanted.stream()
                            .allMatch(shard -> shards.get(shard) instanceof ShardView view && view.cut() == cut);
        }
    }

    private View view = new View(0, Map.of());
    private volatile ColumnCatalog catalog = ColumnCatalog.EMPTY;

    synchronized void commit(Connection store, long cut, Map<ShardId, Learner> learners) throws SQLException {
        ColumnDatabase.run(store, "COMMIT");
        Map<ShardId, ShardView> shards = new HashMap<>();
        learners.forEach((shard, learner) -> shards.put(shard, learner.committed()));
        show(new View(cut, shards));
    }

    synchronized void clear() {
        show(new View(view.cut, Map.of()));
    }

    private void show(View next) {
        view = next;
        Map<String, ColumnCatalog.Held> held = new HashMap<>();
        Map<String, String> reasons = new HashMap<>();
        next.shards.forEach((shard, learner) -> learner.tables().forEach((name, table) -> {
            switch (table) {
                case ShardView.Ready ready ->
                    held.merge(
                            shard.keyspace() + "." + name,
                            new ColumnCatalog.Held(ready.layout(), ready.rows()),
                            (a, b) -> new ColumnCatalog.Held(a.layout(), a.rows() + b.rows()));
                case ShardView.Absent absent -> reasons.put(shard.keyspace() + "." + name, absent.reason());
            }
        }));
        held.keySet().removeAll(reasons.keySet());
        ColumnCatalog now = new ColumnCatalog(held, reasons);
        if (!catalog.resembles(now)) {
            catalog = now;
        }
        notifyAll();
    }

    ColumnCatalog catalog() {
        return catalog;
    }

    synchronized View view() {
        return view;
    }

    /** Waits a short while for the applier to have dealt with the cut. */
    synchronized View await(long cut, Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (view.cut < cut && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return view;
    }

    /** Begins the connection's transaction, and returns what it sees. DuckDB takes its snapshot at the first read. */
    synchronized View openSnapshot(Connection reader) throws SQLException {
        ColumnDatabase.run(reader, "BEGIN");
        var _ = ColumnDatabase.query(reader, "SELECT checkpoint FROM learner");
        return view;
    }
}
