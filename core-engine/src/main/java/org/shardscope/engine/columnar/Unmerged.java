package org.shardscope.engine.columnar;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.shardscope.engine.binlog.Commit;
import org.shardscope.engine.binlog.Horizon;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.plan.operator.TableAccess;

/** What one shard has committed since a snapshot of the store, to the tables that a statement reads. */
final class Unmerged {
    /** Each reader decodes these commits for itself, so past this size it is cheaper to wait for a merge. */
    static final long MAX_BYTES = 4 << 20;

    /** A feed that is further behind is left to the applier, for which a reader waits with its own patience. */
    private static final Duration WAIT = Duration.ofMillis(500);

    private final Feed feed;
    private final CommitBuffer backlog;
    private final Map<String, List<Commit>> columnTables = new HashMap<>();
    private final Set<String> rowTables = new HashSet<>();
    private FeedPosition place;
    private long bytes;
    private boolean rowTablesChanged;

    /** Throws if the snapshot has no place in a feed of the shard. */
    Unmerged(ShardId shard, PublishedState.View snapshot, List<TableAccess> accesses) throws CommitBuffer.Gap {
        if (!(snapshot.shards().get(shard) instanceof ShardView view && view.place() instanceof ShardView.Place at)) {
            throw new CommitBuffer.Gap();
        }
        feed = at.feed();
        backlog = Objects.requireNonNull(feed.backlog());
        place = at.arrival();
        for (TableAccess access : accesses) {
            if (access.shards().contains(shard)) {
                if (access.rows() == null) {
                    columnTables.put(access.table().name(), new ArrayList<>());
                } else {
                    rowTables.add(access.table().name());
                }
            }
        }
    }

    /** Collects commits up to horizons that were read after the snapshot began. Throws if only a merge can get there. */
    void advance(Map<Feed, Horizon> horizons) throws CommitBuffer.Gap, InterruptedException {
        Horizon horizon = horizons.get(feed);
        if (horizon == null) {
            throw new CommitBuffer.Gap();
        }
        rowTablesChanged = !horizon.isSharp();
        long deadline = System.nanoTime() + WAIT.toNanos();
        while (backlog.next(place, horizon, Duration.ofNanos(deadline - System.nanoTime()))
                instanceof FeedPosition next) {
            Commit commit = Objects.requireNonNull(next.commit());
            for (String table : commit.tables()) {
                rowTablesChanged |= rowTables.contains(table);
                if (columnTables.get(table) instanceof List<Commit> commits) {
                    commits.add(commit);
                    bytes += commit.bytes();
                }
            }
            if (bytes > MAX_BYTES || !commit.statements().isEmpty()) {
                throw new CommitBuffer.Gap();
            }
            place = next;
        }
    }

    /** Whether a table that comes from the row store may have changed during the last {@link #advance}. */
    boolean rowTablesChanged() {
        return rowTablesChanged;
    }

    /** By table, in order. */
    Map<String, List<Commit>> commits() {
        return columnTables;
    }
}
