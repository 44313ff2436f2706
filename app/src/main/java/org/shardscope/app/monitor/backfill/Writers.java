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
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Waiting;
import org.shardscope.client.support.Worker;
import org.shardscope.client.throttler.ThrottleGate;

/** The backfill's threads. Each asks the throttler of every shard, then inserts a batch or sleeps for a second. */
final class Writers {
    private static final String APP = "backfill";
    private static final Duration BACK_OFF = Duration.ofSeconds(1);
    private static final Duration LAST_INSERT_WAIT = Duration.ofSeconds(30);

    private final ClusterClient client;
    private final String keyspace;
    private final ThrottleGate throttler;
    private final ScratchTable table;
    private final BooleanSupplier ignoreThrottler;
    private final List<Worker> workers = new ArrayList<>();
    private final List<SqlSession> sessions = new CopyOnWriteArrayList<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final AtomicLong written = new AtomicLong();
    private final AtomicInteger sleeping = new AtomicInteger();
    private volatile @Nullable ClusterException failure;

    Writers(ClusterClient client, String keyspace, ScratchTable table, BooleanSupplier ignoreThrottler) {
        this.client = client;
        this.keyspace = keyspace;
        throttler = new ThrottleGate(client, keyspace, APP);
        this.table = table;
        this.ignoreThrottler = ignoreThrottler;
    }

    void start(int count) {
        for (int i = 0; i < count; i++) {
            workers.add(Worker.once("backfill-" + i, this::write, this::fail));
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
    void stop() {
        stopped.countDown();
        var _ = Waiting.until(LAST_INSERT_WAIT, () -> workers.stream().noneMatch(Worker::isAlive));
        sessions.forEach(SqlSession::close);
    }

    private void fail(Throwable cause) {
        failure = cause instanceof ClusterException known ? known : new ClusterException(Words.reason(cause), cause);
    }

    private void write() throws ClusterException, InterruptedException {
        try (SqlSession session = client.openSession(keyspace)) {
            sessions.add(session);
            while (stopped.getCount() > 0) {
                if ((ignoreThrottler.getAsBoolean()
                                || throttler.refusal(ThrottleGate.EVERY_SHARD).isEmpty())
                        && !client.readOnly()) {
                    table.insertBatch(session);
                    written.addAndGet(ScratchTable.BATCH_ROWS);
                } else {
                    sleeping.incrementAndGet();
                    var _ = stopped.await(BACK_OFF.toMillis(), TimeUnit.MILLISECONDS);
                    sleeping.decrementAndGet();
                }
            }
        }
    }
}
