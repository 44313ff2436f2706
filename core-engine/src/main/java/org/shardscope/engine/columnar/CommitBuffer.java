package org.shardscope.engine.columnar;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.binlog.Checkpoint;
import org.shardscope.engine.binlog.Commit;
import org.shardscope.engine.binlog.Horizon;

/** A feed's commits, in memory. The applier passes through them in order, and readers look at them meanwhile. */
final class CommitBuffer {
    /** The wanted commit has not come in time, or is no longer kept. */
    static final class Gap extends Exception {
        private static final long serialVersionUID = 1L;
    }

    /** A merge costs about the same for one row as for a thousand, so commits gather for this long or to this weight. */
    private static final Duration MERGE_AGE = Duration.ofSeconds(1);

    private static final long MERGE_WEIGHT = 1 << 20;
    private static final long CAPACITY = 32 << 20;

    /** A reader's snapshot may be older than the applier's place. */
    private static final long KEPT_BEHIND = 2 * Unmerged.MAX_BYTES;

    private final Map<Long, FeedPosition> arrivals = new HashMap<>();
    private long dropped;
    private long droppedWeight;
    private FeedPosition passed;
    private FeedPosition newest;
    private boolean closed;

    CommitBuffer(Checkpoint start) {
        newest = FeedPosition.start(start);
        passed = newest;
    }

    /** Waits while the backlog is full. */
    synchronized void add(Commit commit, long heartbeat) throws InterruptedException {
        while (newest.weight() - passed.weight() > CAPACITY) {
            wait();
        }
        newest = newest.then(commit, heartbeat);
        arrivals.put(newest.number(), newest);
        notifyAll();
    }

    /** What follows a place, or null if the horizon comes first. */
    synchronized @Nullable FeedPosition next(FeedPosition place, Horizon horizon, Duration limit)
            throws Gap, InterruptedException {
        if (horizon.isReachedAt(place.checkpoint(), place.commit())) {
            return null;
        }
        long deadline = System.nanoTime() + limit.toNanos();
        while (newest.number() == place.number() && !closed && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        FeedPosition next = arrivals.get(place.number() + 1);
        if (next == null) {
            throw new Gap();
        }
        return horizon.covers(Objects.requireNonNull(next.commit())) ? next : null;
    }

    synchronized FeedPosition passed() {
        return passed;
    }

    /** The newest heartbeat that a reader can get to from a place without a merge, or 0. A null place is the start. */
    synchronized long heartbeatInReach(@Nullable FeedPosition from) {
        long limit = (from == null ? 0 : from.weight()) + Unmerged.MAX_BYTES;
        if (newest.weight() < limit) {
            return newest.heartbeat();
        }
        long heartbeat = from == null ? 0 : from.heartbeat();
        for (long number = from == null ? 1 : from.number() + 1;
                arrivals.get(number) instanceof FeedPosition next && next.weight() < limit;
                number++) {
            heartbeat = next.heartbeat();
        }
        return heartbeat;
    }

    synchronized void pass(FeedPosition place) {
        passed = place;
        while (passed.weight() - droppedWeight > KEPT_BEHIND) {
            droppedWeight = Objects.requireNonNull(arrivals.remove(++dropped)).weight();
        }
        notifyAll();
    }

    /** Passes over commits that change none of the keyspace's tables, and returns whether the rest is due for a merge. */
    synchronized boolean skipIdle() {
        while (arrivals.get(passed.number() + 1) instanceof FeedPosition next) {
            if (!next.isIdle()) {
                return isHeavy() || System.nanoTime() - next.atNanos() > MERGE_AGE.toNanos();
            }
            pass(next);
        }
        return false;
    }

    synchronized boolean isHeavy() {
        return newest.weight() - passed.weight() >= MERGE_WEIGHT;
    }

    /** No more will come. */
    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
