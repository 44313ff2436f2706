package org.shardscope.engine.control.workflow.copy;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.engine.binlog.BinlogFollower;
import org.shardscope.engine.binlog.Checkpoint;
import org.shardscope.engine.binlog.Commit;
import org.shardscope.engine.binlog.PendingXa;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** One source's binary log, read up to the present on request. */
final class ChangeFeed implements AutoCloseable {
    private static final String MARK =
            "INSERT INTO _vt.workflow_mark VALUES (1, 1) ON DUPLICATE KEY UPDATE marks = marks + 1";

    private static final Duration XA_WAIT = Duration.ofSeconds(30);

    private final ShardId shard;
    private final ServerConnection server;
    private final BinlogFollower follower;
    private Checkpoint reached;
    private Instant completeUpTo = Instant.EPOCH;

    ChangeFeed(ShardId shard, ServerConnection server, BinlogFollower follower, Checkpoint from) {
        this.shard = shard;
        this.server = server;
        this.follower = follower;
        reached = from;
    }

    ShardId shard() {
        return shard;
    }

    Checkpoint reached() {
        return reached;
    }

    /** Every commit before this moment has been read. */
    Instant completeUpTo() {
        return completeUpTo;
    }

    /** Returns whether it got to the present, rather than stop because {@code full} said so. */
    boolean read(Consumer<Commit> reader, BooleanSupplier full) {
        Instant now = Instant.now();
        GtidSet present = Checkpoint.endOfLog(server);
        while (!reached.delivered().includes(present)) {
            if (full.getAsBoolean()) {
                return false;
            }
            Commit commit = next();
            if (commit != null) {
                reader.accept(commit);
                reached = commit.checkpoint();
                completeUpTo = commit.loggedAt().isAfter(completeUpTo) ? commit.loggedAt() : completeUpTo;
            }
        }
        completeUpTo = now;
        return true;
    }

    private @Nullable Commit next() {
        Commit commit = follower.next();
        if (commit == null) {
            // Fails if the work was stopped, or the server is gone.
            server.update("DO 0");
        }
        return commit;
    }

    /**
     * Returns once all that has been read is visible to readers and would survive a failover. A server logs a commit
     * before either is so, but it acknowledges a later commit only after both.
     */
    void confirm() {
        // MariaDB does not order these with other commits.
        awaitEnd(PendingXa.COMMITS);
        try {
            server.update(MARK);
        } catch (SqlError e) {
            if (!e.is(ErrorCode.NO_SUCH_TABLE)) {
                throw e;
            }
            server.update("CREATE TABLE IF NOT EXISTS _vt.workflow_mark (id INT PRIMARY KEY, marks BIGINT NOT NULL)");
            server.update(MARK);
        }
    }

    /** Waits for the distributed transactions that are prepared now, which other shards may already show. */
    void awaitPrepared() {
        awaitEnd(PendingXa.PREPARED);
    }

    private void awaitEnd(PendingXa pending) {
        Set<String> left = pending.awaitEnd(server, XA_WAIT);
        if (!left.isEmpty()) {
            throw Faults.passing("Shard %s has not finished %s".formatted(shard, left));
        }
    }

    @Override
    public void close() {
        follower.close();
    }
}
