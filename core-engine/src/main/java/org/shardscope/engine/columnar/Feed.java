package org.shardscope.engine.columnar;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.binlog.BinlogFollower;
import org.shardscope.engine.binlog.Checkpoint;
import org.shardscope.engine.binlog.Commit;
import org.shardscope.engine.binlog.Horizon;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;
import org.shardscope.engine.wire.Sockets;

/** The commits of one primary, read ahead on a thread of their own. After any failure it is spent. */
final class Feed implements AutoCloseable {
    /** Commits across shards wait while a horizon is read. */
    private static final Duration HORIZON_LIMIT = Duration.ofSeconds(2);

    final LearnerSource.Primary primary;
    private final Worker reader;
    private volatile @Nullable ServerConnection control;
    private volatile @Nullable BinlogFollower follower;
    private volatile @Nullable CommitBuffer backlog;
    private volatile @Nullable RuntimeException failure;

    /** With no checkpoint, it starts where copies may begin. */
    Feed(LearnerSource.Primary primary, @Nullable Checkpoint from, Runnable wake) {
        this.primary = primary;
        reader = Worker.once(
                "learner-feed",
                () -> {
                    read(from, wake);
                    wake.run();
                },
                cause -> {
                    abandon(cause instanceof RuntimeException known ? known : new IllegalStateException(cause));
                    wake.run();
                });
    }

    private void read(@Nullable Checkpoint from, Runnable wake) throws InterruptedException {
        ServerAddress address = primary.address();
        try (ServerConnection server = ServerConnection.open(address)) {
            Checkpoint first = from != null ? from : Checkpoint.beforeCopy(server);
            try (BinlogFollower log =
                    BinlogFollower.open(address, first, (schema, _) -> schema.equals(address.database()))) {
                follower = log;
                // The server refuses a position that it does not know only with its first event.
                Commit commit = log.next();
                CommitBuffer commits = new CommitBuffer(first);
                backlog = commits;
                control = server;
                wake.run();
                for (; failure == null; commit = log.next()) {
                    if (commit != null) {
                        commits.add(commit, log.heartbeat());
                        if (commits.isHeavy()) {
                            wake.run();
                        }
                    }
                }
            }
        }
    }

    /** Null until it has connected. */
    @Nullable
    CommitBuffer backlog() {
        return backlog;
    }

    @Nullable
    RuntimeException failure() {
        return failure;
    }

    /** Null if the primary cannot say. */
    synchronized @Nullable Horizon horizon() {
        ServerConnection server = control;
        if (server == null || failure != null) {
            return null;
        }
        Future<?> deadline = Sockets.closeAfter(HORIZON_LIMIT, server::abort);
        try {
            return Horizon.of(server);
        } catch (SqlError e) {
            fail(e);
            return null;
        } finally {
            deadline.cancel(false);
        }
    }

    void fail(RuntimeException cause) {
        abandon(cause);
        reader.close();
    }

    private void abandon(RuntimeException cause) {
        if (failure == null) {
            failure = cause;
        }
        Optional.ofNullable(backlog).ifPresent(CommitBuffer::close);
        Optional.ofNullable(control).ifPresent(ServerConnection::abort);
        Optional.ofNullable(follower).ifPresent(BinlogFollower::close);
    }

    @Override
    public void close() {
        fail(SqlError.general("The learner has left this primary"));
    }
}
