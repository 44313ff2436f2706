package org.shardscope.app.monitor.backfill;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.ClusterException;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;

/** The backfill's threads. Each asks the throttler of every shard, then inserts a batch or sleeps for a second. */
final class Writers {
    private static final String APP = "backfill";
    private static final Duration BACK_OFF = Duration.ofSeconds(1);
    private static final Duration LAST_INSERT_WAIT = Duration.ofSeconds(30);

    private final ClusterClient client;
    private final Keyspace keyspace;
    private final ScratchTable table;
    private final BooleanSupplier ignoreThrottler;
    private final List<Thread> threads = new ArrayList<>();
    private final List<SqlSession> sessions = new CopyOnWriteArrayList<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final AtomicLong written = new AtomicLong();
    private final AtomicInteger sleeping = new AtomicInteger();
    private volatile @Nullable ClusterException failure;

    Writers(ClusterClient client, Keyspace keyspace, ScratchTable table, BooleanSupplier ignoreThrottler) {
        this.client = client;
        this.keyspace = keyspace;
        this.table = table;
        this.ignoreThrottler = ignoreThrottler;
    }

    void start(int count) {
        for (int i = 0; i < count; i++) {
            threads.add(Thread.ofPlatform().name("backfill-" + i).daemon().start(this::write));
        }
    }

    long written() {
        return written.get();
    }

    int sleeping() {
        return sleeping.get();
    }

    /** A failed insert is never tried again, since it may have been applied. It ends the backfill. */
    void throwIfFailed() throws ClusterException {
        if (failure != null) {
            throw failure;
        }
    }

    /** Lets the inserts under way finish, and drops the connections of any that do not. */
    void stop() throws InterruptedException {
        stopped.countDown();
        long deadline = System.nanoTime() + LAST_INSERT_WAIT.toNanos();
        try {
            for (Thread thread : threads) {
                thread.join(Duration.ofNanos(deadline - System.nanoTime()));
            }
        } finally {
            sessions.forEach(SqlSession::close);
        }
    }

    private void write() {
        try (SqlSession session = client.openSession(keyspace.name())) {
            sessions.add(session);
            while (stopped.getCount() > 0) {
                if ((ignoreThrottler.getAsBoolean() || granted()) && !client.readOnly()) {
                    table.insertBatch(session);
                    written.addAndGet(ScratchTable.BATCH_ROWS);
                } else {
                    sleeping.incrementAndGet();
                    var _ = stopped.await(BACK_OFF.toMillis(), TimeUnit.MILLISECONDS);
                    sleeping.decrementAndGet();
                }
            }
        } catch (ClusterException e) {
            failure = e;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Every batch has rows for every shard. No answer counts as a refusal. */
    private boolean granted() throws InterruptedException {
        try {
            for (Shard shard : keyspace.servingShards()) {
                if (shard.primary().isEmpty()
                        || !client.tablets().check(shard.primary().get(), APP).granted()) {
                    return false;
                }
            }
            return true;
        } catch (ClusterException _) {
            return false;
        }
    }
}
