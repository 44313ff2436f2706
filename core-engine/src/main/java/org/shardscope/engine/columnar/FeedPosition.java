package org.shardscope.engine.columnar;

import org.jspecify.annotations.Nullable;
import org.shardscope.engine.binlog.Checkpoint;
import org.shardscope.engine.binlog.Commit;

/**
 * A place in a feed, just after one commit.
 *
 * @param commit null at the feed's start
 * @param weight of all the feed's commits so far, roughly in bytes
 * @param heartbeat the newest that the primary had logged by then, or 0
 */
record FeedPosition(
        long number, @Nullable Commit commit, Checkpoint checkpoint, long atNanos, long weight, long heartbeat) {
    private static final int OVERHEAD = 256;

    static FeedPosition start(Checkpoint checkpoint) {
        return new FeedPosition(0, null, checkpoint, System.nanoTime(), 0, 0);
    }

    /** DDL weighs so much that it is merged at once, since readers cannot get past it. */
    FeedPosition then(Commit next, long newestHeartbeat) {
        long added = next.statements().isEmpty() ? OVERHEAD + next.bytes() : Unmerged.MAX_BYTES;
        return new FeedPosition(
                number + 1, next, next.checkpoint(), System.nanoTime(), weight + added, newestHeartbeat);
    }

    /** Whether it changes none of the keyspace's tables. */
    boolean isIdle() {
        return commit == null
                || (commit.tables().isEmpty() && commit.statements().isEmpty());
    }
}
