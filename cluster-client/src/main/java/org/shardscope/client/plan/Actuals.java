package org.shardscope.client.plan;

import java.time.Duration;
import java.util.Optional;

/**
 * What an operator did in one run of its statement.
 *
 * @param calls 0 if they were not counted
 * @param rows how many it gave in all its calls
 * @param ownTime without the time of its inputs; empty where it is not measured, as in Vitess
 */
public record Actuals(long calls, long rows, long shardQueries, Optional<Duration> ownTime) {}
