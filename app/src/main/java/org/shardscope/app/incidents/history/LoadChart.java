package org.shardscope.app.incidents.history;

import java.util.List;
import java.util.Optional;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;

/**
 * Average active sessions over time.
 *
 * @param series the heaviest first, and last the sum of all others if there are any
 * @param points in order. Time that none covers was not watched, and is unknown
 */
public record LoadChart(List<Series> series, List<Point> points) {
    /**
     * One layer of the stack.
     *
     * @param statement present if the load is stacked by statement, but for the others
     * @param place present if it is stacked by shard, but for the others
     * @param mean over the time that was watched
     */
    public record Series(String name, Optional<WatchedStatement> statement, Optional<Subject> place, double mean) {}

    /**
     * The load in one stretch of time.
     *
     * @param sessions one for each series
     * @param complete false if some server was not read for some of the time, so that the load may have been higher
     */
    public record Point(Interval time, List<Double> sessions, boolean complete) {
        public double total() {
            return sessions.stream().mapToDouble(Double::doubleValue).sum();
        }
    }
}
