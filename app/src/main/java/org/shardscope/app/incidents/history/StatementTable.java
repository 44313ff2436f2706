package org.shardscope.app.incidents.history;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;

/**
 * The statements of a span.
 *
 * @param covered the time that the figures are of. It is wider than the span where only coarse buckets are left
 * @param rows the most time first
 * @param known false if no server gave its totals, so that no rows does not mean no statements
 * @param watchedBefore the share of the span before that was watched
 */
public record StatementTable(Interval covered, List<Row> rows, boolean known, double watchedBefore) {
    /** With less, a statement may well have run unseen. */
    private static final double MOSTLY = 0.75;

    /**
     * What the servers counted.
     *
     * @param p99Seconds the highest of its servers, each since it first saw the statement; NaN where they keep none
     */
    public record Totals(
            long executions, double seconds, long rowsExamined, long rowsSent, long errors, double p99Seconds) {
        public double meanSeconds() {
            return seconds / executions;
        }
    }

    /**
     * One statement over all servers of the scope.
     *
     * @param totals empty if it was only seen running: no execution ended, or the server keeps no totals
     * @param before in the span of the same length before; empty if it did not run then, or that is not known
     * @param activeSeconds the time for which sessions were seen running it
     * @param sparkline its seconds, or without totals its active seconds, in equal parts of the covered time; NaN where unknown
     * @param spread seconds by shard or, within one shard, by server. For a light statement on a large cluster it is partial
     */
    public record Row(
            WatchedStatement statement,
            Optional<Totals> totals,
            Optional<Totals> before,
            double activeSeconds,
            Supplier<double[]> sparkline,
            Supplier<Map<Subject, Double>> spread) {
        public double weight() {
            return totals.map(Totals::seconds).orElse(activeSeconds);
        }

        /** How many times its mean time is that of the span before. */
        public OptionalDouble slowdown() {
            return totals.isPresent()
                            && before.filter(earlier -> earlier.seconds() > 0).isPresent()
                    ? OptionalDouble.of(
                            totals.get().meanSeconds() / before.orElseThrow().meanSeconds())
                    : OptionalDouble.empty();
        }
    }

    public boolean comparable() {
        return watchedBefore > 0;
    }

    public boolean isNew(Row row) {
        return watchedBefore >= MOSTLY
                && row.totals().isPresent()
                && row.before().isEmpty();
    }
}
