package org.shardscope.engine.gateway.shard;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Waiting;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * The connections that one session has borrowed. It finds each a tablet, waits for a shard that is changing its
 * primary, and lets other threads take them away.
 */
final class BorrowedConnections {
    private static final Duration FAILOVER_POLL = Duration.ofMillis(5);

    private final ShardLink link;
    private final Coordinator coordinator;
    /** A session keeps to one replica of a shard, so that its reads do not go back in time. */
    private final int replicaChoice = ThreadLocalRandom.current().nextInt(1 << 16);
    /** Guarded by this, as other threads look at it. */
    private final List<Branch> borrowed = new ArrayList<>();
    /** Set when a hold has taken the connections of the statement or transaction, until that ends. */
    private volatile @Nullable SqlError eviction;

    private boolean committing;

    BorrowedConnections(ShardLink link, Coordinator coordinator) {
        this.link = link;
        this.coordinator = coordinator;
    }

    Branch borrow(ShardId shard, TabletType type, ConnectionSettings wanted) {
        // The last attempt comes after the last look, as a change may have ended in between.
        for (boolean waiting = true; ; ) {
            try {
                return borrowFromAny(shard, type, wanted);
            } catch (SqlError e) {
                boolean gone = e.isServerGone();
                if (!gone || coordinator.isClosed() || !waiting) {
                    throw e;
                }
            }
            waiting = coordinator.tablets.isWorthWaitingFor(shard);
            link.checkInterrupt();
            checkEviction();
            waiting &= Waiting.pause(FAILOVER_POLL);
        }
    }

    private Branch borrowFromAny(ShardId shard, TabletType type, ConnectionSettings wanted) {
        List<ServedTablet> candidates = coordinator.tablets.of(shard, type);
        for (int attempt = 1; ; attempt++) {
            ServedTablet tablet = candidates.get((replicaChoice + attempt) % candidates.size());
            try {
                return borrow(tablet, wanted);
            } catch (SqlError e) {
                if (!e.is(ErrorCode.SERVER_UNREACHABLE)) {
                    throw e;
                }
                if (attempt == candidates.size()) {
                    throw e.reworded("Shard " + shard + " is down. " + e.getMessage());
                }
            }
        }
    }

    private Branch borrow(ServedTablet tablet, ConnectionSettings wanted) {
        Branch branch = new Branch(link, tablet, tablet.queries().borrow(wanted));
        synchronized (this) {
            borrowed.add(branch);
        }
        try {
            if (coordinator.isClosed()) {
                throw Failures.shuttingDown();
            }
            checkEviction();
            coordinator.tablets.requireCurrent(tablet);
            link.awaitRecovery(tablet);
        } catch (SqlError e) {
            giveBack(branch);
            throw e;
        }
        return branch;
    }

    void giveBack(Branch branch) {
        branch.settle();
        synchronized (this) {
            borrowed.remove(branch);
        }
        branch.connection.close();
    }

    synchronized List<Branch> all() {
        return List.copyOf(borrowed);
    }

    synchronized void killQueries() {
        borrowed.forEach(branch -> branch.kill(branch.runningSince()));
    }

    /** Drops all connections as a crash would, from any thread. */
    synchronized void cutOff() {
        borrowed.forEach(branch -> branch.connection.server().abort());
    }

    /** Rolls back what the hold is waiting for, from any thread, unless it is committing. */
    synchronized void evict(TrafficHold hold) {
        if (committing || !hold.waitsFor(link.ticket)) {
            return;
        }
        eviction = Evictions.error(hold.scope());
        for (Branch branch : borrowed) {
            if (!link.keepsNamedLocksOn(branch) || branch.isRunning()) {
                Evictions.end(branch);
            }
        }
        link.ticket.leave();
    }

    @Nullable
    SqlError eviction() {
        return eviction;
    }

    void checkEviction() {
        SqlError reason = eviction;
        if (reason != null) {
            throw reason;
        }
    }

    /** Keeps holds from evicting the session until {@link #endCommit}, or throws if one has. */
    synchronized void beginCommit() {
        checkEviction();
        committing = true;
    }

    synchronized void endCommit() {
        committing = false;
    }

    /** The statement or transaction has ended, so no hold need wait for it. */
    synchronized void leave() {
        link.ticket.leave();
        eviction = null;
    }
}
