package org.shardscope.engine.columnar;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.binlog.Horizon;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.columnar.ColumnStore.Patience;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.operator.TableAccess;
import org.shardscope.engine.value.SqlError;

/**
 * Brings a reader to its read index. It takes the store as it is and lays the commits since then over it. Where they
 * are too many, or hold DDL, it waits for the applier to merge them.
 *
 * @param opener begins a snapshot of the store as it is, or throws
 */
record Snapshots(Cuts cuts, PublishedState published, Supplier<ColumnSnapshot> opener) {
    private static final Duration POLL = Duration.ofMillis(20);

    /** Null if patience ends first. */
    @Nullable
    ColumnSnapshot open(Set<ShardId> shards, List<TableAccess> accesses, Runnable readRows, Patience patience) {
        if (overlaid(shards, accesses, readRows) instanceof ColumnSnapshot snapshot) {
            return snapshot;
        }
        long start = System.nanoTime();
        Cut cut = awaitCut(patience, (view, number) -> view.hasReached(shards, number));
        if (cut == null) {
            return null;
        }
        ColumnSnapshot snapshot = isMixed(accesses) ? overlaid(shards, accesses, readRows) : opener.get();
        if (snapshot == null) {
            throw notTheRowStoresPosition();
        }
        snapshot.waitedSince(start);
        if (!snapshot.view().hasReached(shards, cut.number())) {
            snapshot.close();
            throw notTheRowStoresPosition();
        }
        return snapshot;
    }

    /** Null, with no rows read, if a merge must come first. */
    private @Nullable ColumnSnapshot overlaid(Set<ShardId> shards, List<TableAccess> accesses, Runnable readRows) {
        if (!published.view().shards().keySet().containsAll(shards)) {
            return null;
        }
        long start = System.nanoTime();
        ColumnSnapshot snapshot = opener.get();
        boolean opened = false;
        try {
            Map<ShardId, Unmerged> unmerged = new HashMap<>();
            for (ShardId shard : shards) {
                unmerged.put(shard, new Unmerged(shard, snapshot.view(), accesses));
            }
            advance(unmerged);
            snapshot.waitedSince(start);
            if (isMixed(accesses)) {
                readRows.run();
                requireUnchanged(unmerged);
            }
            unmerged.forEach((shard, since) -> snapshot.overlay(shard, since.commits()));
            opened = true;
            return snapshot;
        } catch (CommitBuffer.Gap _) {
            return null;
        } finally {
            if (!opened) {
                snapshot.close();
            }
        }
    }

    private void advance(Map<ShardId, Unmerged> unmerged) throws CommitBuffer.Gap {
        Map<Feed, Horizon> horizons = cuts.horizons(unmerged.keySet());
        try {
            for (Unmerged shard : unmerged.values()) {
                shard.advance(horizons);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Store.unavailable("the wait for its learners was interrupted");
        }
    }

    private void requireUnchanged(Map<ShardId, Unmerged> unmerged) {
        try {
            advance(unmerged);
        } catch (CommitBuffer.Gap _) {
            throw notTheRowStoresPosition();
        }
        if (unmerged.values().stream().anyMatch(Unmerged::rowTablesChanged)) {
            throw notTheRowStoresPosition();
        }
    }

    private static boolean isMixed(List<TableAccess> accesses) {
        return accesses.stream().anyMatch(access -> access.rows() != null);
    }

    private static SqlError notTheRowStoresPosition() {
        return Store.unavailable("its position is not that of the row store");
    }

    /** Takes cuts until the store has dealt with one and passes the test; null if patience ends first. */
    @Nullable
    Cut awaitCut(Patience patience, BiPredicate<PublishedState.View, Long> test) {
        Deadline deadline = Deadline.after(patience.limit());
        try {
            for (Cut cut = cuts.take(); ; ) {
                PublishedState.View view = published.await(cut.number(), POLL);
                if (test.test(view, cut.number())) {
                    return cut;
                }
                patience.checkCancelled().run();
                if (deadline.hasPassed()) {
                    return null;
                }
                if (view.cut() >= cut.number()) {
                    if (!Waiting.pause(POLL)) {
                        return null;
                    }
                    cut = cuts.take();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        }
    }
}
