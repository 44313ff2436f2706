package org.shardscope.engine.tablet;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** Writes the time into a primary's heartbeat row, from where it reaches the replicas like any other write. */
final class Heartbeat implements AutoCloseable {
    static final String CREATE_TABLE = "CREATE TABLE IF NOT EXISTS _vt.heartbeat (keyspaceShard VARBINARY(256) "
            + "NOT NULL PRIMARY KEY, tabletUid INT UNSIGNED NOT NULL, ts BIGINT UNSIGNED NOT NULL) ENGINE = InnoDB";
    static final String READ_QUERY = "SELECT MAX(ts) FROM _vt.heartbeat";

    /** An idle replica's lag swings between zero and this, so it must be far below the threshold. */
    private static final Duration INTERVAL = Duration.ofMillis(100);

    private final TabletSpec primary;
    private final HeartbeatHistory history;
    private final ControlConnection connection;
    private final AtomicLong writes = new AtomicLong();
    private final AtomicLong errors = new AtomicLong();
    private final Periodic writer;

    Heartbeat(TabletSpec primary, ServerAddress server, HeartbeatHistory history) {
        this.primary = primary;
        this.history = history;
        connection = new ControlConnection(server);
        connection.use(Heartbeat::read).ifPresent(history::resumeFrom);
        writer = new Periodic("heartbeat of " + primary.alias(), INTERVAL, this::write);
    }

    /** The newest heartbeat that a server has. */
    static OptionalLong read(ServerConnection server) {
        String timestamp = server.query(READ_QUERY).getFirst().text(0);
        return timestamp == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(timestamp));
    }

    static long now() {
        return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    }

    private void write() {
        try {
            history.written(connection.use(this::upsert));
            writes.incrementAndGet();
        } catch (SqlError e) {
            errors.incrementAndGet();
            history.failed(e.getMessage());
            throw e;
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
        connection.close();
    }
}
