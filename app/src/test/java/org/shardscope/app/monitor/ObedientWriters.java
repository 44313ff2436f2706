package org.shardscope.app.monitor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Worker;
import org.shardscope.client.throttler.ThrottlerChecker;
import org.shardscope.client.topology.Shard;

/** A batch job on one shard that asks the throttler before each write: one writer of long transactions, and one of short. */
final class ObedientWriters implements AutoCloseable {
    private static final String TABLE = "shardscope_monitor_test";
    private static final int MOST_ROWS = 1 << 21;
    private static final Duration BACK_OFF = Duration.ofMillis(500);

    private final ClusterClient client;
    private final Shard shard;
    private final List<Worker> workers = new ArrayList<>();
    private final AtomicInteger refusals = new AtomicInteger();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private final Duration batchTime;
    private volatile boolean stopped;

    /** A transaction that takes the primary {@code batchTime} holds its replica up for about as long. */
    ObedientWriters(ClusterClient client, Shard shard, Duration batchTime) throws SqlFailure {
        this.client = client;
        this.shard = shard;
        this.batchTime = batchTime;
        client.tablets().setTimeout(Duration.ofMinutes(1));
        try (SqlSession session = open()) {
            session.execute(
                    "CREATE TABLE " + TABLE + " (id INT AUTO_INCREMENT PRIMARY KEY, n INT, KEY (n), KEY (n, id))", 0);
            session.execute("INSERT INTO " + TABLE + " (n) VALUES (0), (1)", 0);
        }
    }

    private SqlSession open() throws SqlFailure {
        return client.openSession(shard.keyspace() + ":" + shard.name());
    }

    void start() {
        workers.add(Worker.once("bulk writer", this::writeBatches, failure::set));
        workers.add(Worker.once("small writer", this::writeRows, failure::set));
    }

    /** Doubles the table until rewriting it takes long enough. */
    private void writeBatches() throws Exception {
        try (SqlSession session = open()) {
            for (int rows = 1; granted(); ) {
                Deadline longEnough = Deadline.after(batchTime.multipliedBy(3).dividedBy(4));
                session.execute("UPDATE " + TABLE + " SET n = n + 1 WHERE id > 1 LIMIT " + MOST_ROWS, 0);
                if (!longEnough.hasPassed() && rows < MOST_ROWS) {
                    session.execute("INSERT INTO " + TABLE + " (n) SELECT id FROM " + TABLE + " WHERE id > 1", 0);
                    rows *= 2;
                }
            }
        }
    }

    private void writeRows() throws Exception {
        try (SqlSession session = open()) {
            while (granted()) {
                session.execute("UPDATE " + TABLE + " SET n = n + 1 WHERE id = 1", 0);
                Thread.sleep(30);
            }
        }
    }

    /** Waits until the throttler agrees. False once the writers are stopped. */
    private boolean granted() throws Exception {
        while (!stopped
                && !new ThrottlerChecker(client)
                        .check(shard.primary().orElseThrow(), "shardscope-test")
                        .granted()) {
            refusals.incrementAndGet();
            Thread.sleep(BACK_OFF);
        }
        return !stopped;
    }

    int refusals() {
        return refusals.get();
    }

    void throwIfFailed() {
        if (failure.get() != null) {
            throw new IllegalStateException("A writer failed", failure.get());
        }
    }

    @Override
    public void close() throws SqlFailure {
        stopped = true;
        workers.forEach(Worker::join);
        try (SqlSession session = open()) {
            session.execute("DROP TABLE " + TABLE, 0);
        }
    }
}
