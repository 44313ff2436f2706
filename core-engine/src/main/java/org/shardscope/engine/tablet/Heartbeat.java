package org.shardscope.engine.tablet;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Waiting;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.tablet.server.ControlConnection;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** Writes the time into a primary's heartbeat row, from where it reaches the replicas like any other write. */
public final class Heartbeat implements AutoCloseable {
    public static final String CREATE_TABLE = "CREATE TABLE IF NOT EXISTS _vt.heartbeat (keyspaceShard VARBINARY(256) "
            + "NOT NULL PRIMARY KEY, tabletUid INT UNSIGNED NOT NULL, ts BIGINT UNSIGNED NOT NULL) ENGINE = InnoDB";
    static final String READ_QUERY = "SELECT MAX(ts) FROM _vt.heartbeat";

    /** An idle replica's lag swings between zero and this, so it must be far below the threshold. */
    static final Duration INTERVAL = Duration.ofMillis(100);

    private static final Duration STUCK = Duration.ofSeconds(2);

    private final ReentrantLock writing = new ReentrantLock();
    private final TabletSpec primary;
    private final HeartbeatHistory history;
    private final ServerAddress server;
    private final AtomicLong writes = new AtomicLong();
    private final AtomicLong errors = new AtomicLong();
    private final Worker writer;
    /** Null unless the tablet is the primary. The account ignores read_only, so nothing else would stop it. */
    private volatile @Nullable ControlConnection connection;

    private volatile long writtenAt;

    public Heartbeat(TabletSpec tablet, ServerAddress server, HeartbeatHistory history) {
        this.primary = tablet;
        this.server = server;
        this.history = history;
        writer = Worker.repeating("heartbeat of " + tablet.alias(), INTERVAL, () -> {
            ControlConnection open = connection;
            if (open != null) {
                write(open);
            }
        });
    }

    public void start() {
        if (connection == null) {
            writtenAt = System.nanoTime();
            connection = new ControlConnection(server);
        }
    }

    /** A write that is on its way may still reach the server. */
    void cutOff(String reason) {
        ControlConnection open = connection;
        connection = null;
        if (open != null) {
            open.close();
            history.failed(reason);
        }
    }

    /** Stops once no write is on its way, and returns false if one still is after the limit. */
    public boolean stop(Duration limit) {
        ControlConnection open = connection;
        connection = null;
        boolean idle = Waiting.until(limit, writing::tryLock);
        if (idle) {
            writing.unlock();
        }
        if (open != null) {
            open.close();
        }
        return idle;
    }

    /** Whether commits have been waiting for a while, as they do when too few replicas acknowledge them. */
    public boolean isStuck() {
        return connection != null && System.nanoTime() - writtenAt > STUCK.toNanos();
    }

    /** Writes a heartbeat now. When it returns, all that the server logged before it is acknowledged. */
    public void beat() {
        ControlConnection open = connection;
        if (open == null || !write(open)) {
            throw new SqlError(ErrorCode.CONNECTION_LOST, primary.alias() + " is no longer a serving primary");
        }
    }

    /** The newest heartbeat that a server has. */
    public static OptionalLong read(ServerConnection server) {
        String timestamp = server.query(READ_QUERY).getFirst().text(0);
        return timestamp == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(timestamp));
    }

    public static long now() {
        return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    }

    private boolean write(ControlConnection open) {
        writing.lock();
        try {
            if (!open.equals(connection)) {
                return false;
            }
            history.written(open.use(this::upsert));
            writtenAt = System.nanoTime();
            writes.incrementAndGet();
            return true;
        } catch (SqlError e) {
            errors.incrementAndGet();
            history.failed(e.getMessage());
            throw e;
        } finally {
            writing.unlock();
        }
    }

    private long upsert(ServerConnection server) {
        long now = now();
        server.update("REPLACE INTO _vt.heartbeat VALUES ('%s:%s', %s, %s)"
                .formatted(
                        primary.shard().keyspace(),
                        primary.shard().name(),
                        primary.alias().uid(),
                        now));
        return now;
    }

    long writes() {
        return writes.get();
    }

    long errors() {
        return errors.get();
    }

    @Override
    public void close() {
        writer.close();
        cutOff("it has stopped");
    }
}
