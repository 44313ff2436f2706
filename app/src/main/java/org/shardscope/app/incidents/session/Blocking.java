package org.shardscope.app.incidents.session;

import org.shardscope.app.monitor.series.Interval;

/**
 * A stretch of time in which one root blocker kept others waiting.
 *
 * @param blocker as it was last seen
 * @param time from when its first waiter began to wait, until it was last seen blocking
 * @param waiters the most that waited behind it at once
 * @param worstAt when that was
 */
public record Blocking(SeenSession blocker, Interval time, int waiters, long worstAt, boolean inferred) {}
