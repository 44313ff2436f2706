package org.shardscope.engine.columnar;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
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
    private static final int QUEUE_KILOBYTES = 32 << 10;

    /** Commits across shards wait while a horizon is read. */
    private static final Duration HORIZON_LIMIT = Duration.ofSeconds(2);

    /** A commit, and when it is known to have been in the log. */
    record Arrival(Commit commit, Instant at) {}

    final LearnerSource.Primary primary;
    private final LinkedBlockingDeque<Arrival> queue = new LinkedBlockingDeque<>();
    private final Semaphore room = new Semaphore(QUEUE_KILOBYTES);
    private final Thread thread;
    private volatile @Nullable ServerConnection control;
    private volatile @Nullable BinlogFollower follower;
    private volatile @Nullable Checkpoint start;
    private volatile @Nullable RuntimeException failure;
    private volatile Instant lastHeard = Instant.now();

    /** With no checkpoint, it starts where copies may begin. */
    Feed(LearnerSource.Primary primary, @Nullable Checkpoint from, Runnable wake) {
        this.primary = primary;
        thread = Thread.ofPlatform().daemon().name("learner-feed").unstarted(() -> {
            try {
                read(from, wake);
            } catch (RuntimeException e) {
                fail(e);
            } catch (InterruptedException closed) {
                // Whoever interrupted has set the failure.
            }
            wake.run();
        });
        thread.start();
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
                control = server;
                start = first;
                wake.run();
                for (; failure == null; commit = log.next()) {
                    Instant now = Instant.now();
                    lastHeard = now;
                    if (commit != null) {
                        room.acquire(weight(commit));
                        queue.add(new Arrival(
                                commit,
                                Collections.min(List.of(now, commit.loggedAt().plusSeconds(1)))));
                        wake.run();
                    }
                }
            }
        }
    }

    private static int weight(Commit commit) {
        return (int) Math.min(QUEUE_KILOBYTES, 1 + commit.bytes() / 1024);
    }

    /** Where it began; null until it has connected. */
    @Nullable
    Checkpoint start() {
        return start;
    }

    @Nullable
    RuntimeException failure() {
        return failure;
    }

    Instant lastHeard() {
        return lastHeard;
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

    @Nullable
    Arrival peek() {
        return queue.peek();
    }

    /** As {@link #peek}, waiting a while for one to come. */
    @Nullable
    Arrival await(Duration limit) throws InterruptedException {
        Arrival next = queue.peek();
        if (next == null && (next = queue.poll(limit.toMillis(), TimeUnit.MILLISECONDS)) != null) {
            queue.addFirst(next);
        }
        return next;
    }

    void removeFirst() {
        room.release(weight(queue.remove().commit));
    }

    void fail(RuntimeException cause) {
        if (failure == null) {
            failure = cause;
        }
        Optional.ofNullable(control).ifPresent(ServerConnection::abort);
        Optional.ofNullable(follower).ifPresent(BinlogFollower::close);
        thread.interrupt();
    }

    @Override
    public void close() {
        fail(SqlError.general("The learner has left this primary"));
    }
}
