package org.shardscope.app.monitor.backfill;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;

/** The backfill's own table, known by its comment. Thread-safe. */
final class ScratchTable {
    static final int BATCH_ROWS = 1000;

    private static final String COMMENT = "COMMENT='Scratch rows of the Shardscope backfill'";
    private static final int NO_SUCH_TABLE = 1146;

    /** Inserts pause for a TRUNCATE: one that has locked a shard and waits for the next could deadlock with it. */
    private final ReadWriteLock access = new ReentrantReadWriteLock(true);

    private final AtomicLong nextId = new AtomicLong(1);
    private final AtomicLong rows = new AtomicLong();

    static boolean existsIn(SqlSession session) throws SqlFailure {
        try {
            return session.query("SHOW CREATE TABLE backfill").column(1).stream()
                    .anyMatch(definition -> definition.contains(COMMENT));
        } catch (SqlFailure e) {
            if (e.code() == NO_SUCH_TABLE) {
                return false;
            }
            throw e;
        }
    }

    long rows() {
        return rows.get();
    }

    void insertBatch(SqlSession session) throws SqlFailure {
        long firstId = nextId.getAndAdd(BATCH_ROWS);
        StringBuilder sql = new StringBuilder(BATCH_ROWS * 24).append("INSERT INTO backfill (id, token) VALUES ");
        for (int i = 0; i < BATCH_ROWS; i++) {
            sql.append(i == 0 ? "(" : ",(")
                    .append(firstId + i)
                    .append(',')
                    .append(ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE))
                    .append(')');
        }
        access.readLock().lock();
        try {
            session.execute(sql.toString(), 0);
            rows.addAndGet(BATCH_ROWS);
        } finally {
            access.readLock().unlock();
        }
    }

    void empty(SqlSession session) throws ClusterException, InterruptedException {
        if (!access.writeLock().tryLock(60, TimeUnit.SECONDS)) {
            throw new ClusterException("The backfill's inserts are not being answered.");
        }
        try {
            if (!existsIn(session)) {
                throw new ClusterException("This keyspace has no table backfill that is marked as the backfill's own.");
            }
            session.execute("TRUNCATE TABLE backfill", 0);
            rows.set(0);
        } finally {
            access.writeLock().unlock();
        }
    }
}
