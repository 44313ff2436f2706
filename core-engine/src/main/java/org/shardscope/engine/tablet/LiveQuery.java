package org.shardscope.engine.tablet;

/**
 * A client's query that is on a server now.
 *
 * @param startedAt by {@link System#nanoTime()}
 * @param stop ends the client's statement, on every shard that it runs on
 */
public record LiveQuery(String sql, long startedAt, Runnable stop) {}
