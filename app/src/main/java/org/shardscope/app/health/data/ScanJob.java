package org.shardscope.app.health.data;

import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import org.shardscope.app.ui.Words;
import org.shardscope.client.support.JobControl;
import org.shardscope.engine.catalog.Table;

/**
 * What the data checks of one run share.
 *
 * @param only names of keyspaces, or {@code keyspace.table}; empty for all
 * @param patience for how long a suspect must stay the same
 */
public record ScanJob(JobControl control, Set<String> only, Consumer<Step> progress, Duration patience) {
    public ScanJob(JobControl control, Set<String> only, Consumer<Step> progress) {
        this(control, only, progress, Duration.ofSeconds(2));
    }

    boolean covers(Table table) {
        return only.isEmpty() || only.contains(table.keyspace().name()) || only.contains(table.toString());
    }

    /**
     * How far the reading of one table is.
     *
     * @param expected by the servers' statistics
     * @param heldBy why it waits for the throttler; empty if it does not
     */
    public record Step(String check, String table, long rows, long expected, String heldBy) {
        public double share() {
            return Math.min(1, (double) rows / (double) Math.max(1, expected));
        }

        @Override
        public String toString() {
            return "%s: %s, %s%s"
                    .formatted(
                            check,
                            table,
                            expected > rows
                                    ? Words.whole(rows) + " of about " + Words.count(expected, "row")
                                    : Words.count(rows, "row"),
                            heldBy.isEmpty() ? "" : ". Throttled: " + heldBy);
        }
    }
}
