package org.shardscope.client.sql;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Counts what watching has sent over SQL, so that a chart of statements can leave it out. Thread-safe. */
public final class OwnStatements {
    private final Map<String, Long> byKeyspace = new ConcurrentHashMap<>();
    private final Map<String, Long> selectsByTablet = new ConcurrentHashMap<>();
    private final AtomicLong selects = new AtomicLong();

    /** The keyspace is empty for a plain server. */
    public void note(String keyspace, String sql) {
        byKeyspace.merge(keyspace, 1L, Long::sum);
        if (sql.startsWith("SELECT")) {
            selects.incrementAndGet();
        }
    }

    /** For a SELECT that a tablet's server counts among its clients', however it got there. */
    public void noteOnServer(String tablet, String sql) {
        if (sql.startsWith("SELECT")) {
            selectsByTablet.merge(tablet, 1L, Long::sum);
        }
    }

    public long selectsOn(String tablet) {
        return selectsByTablet.getOrDefault(tablet, 0L);
    }

    /** In that keyspace, or in all if it is empty. */
    public long count(String keyspace) {
        return keyspace.isEmpty()
                ? byKeyspace.values().stream().mapToLong(Long::longValue).sum()
                : byKeyspace.getOrDefault(keyspace, 0L);
    }

    public long selects() {
        return selects.get();
    }
}
