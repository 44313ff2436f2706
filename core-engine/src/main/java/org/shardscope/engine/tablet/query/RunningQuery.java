package org.shardscope.engine.tablet.query;

import java.time.Instant;

/**
 * A client's query that is on a server now.
 *
 * @param startedAt by {@link System#nanoTime()}
 * @param start by the clock. Clients tell two runs of a query apart by it
 * @param stop ends the client's statement, on every shard that it runs on
 */
public record RunningQuery(String sql, long startedAt, Instant start, Runnable stop) {
    /** For a query that starts now. */
    public RunningQuery(String sql, long startedAt, Runnable stop) {
        this(sql, startedAt, Instant.now(), stop);
    }
}
