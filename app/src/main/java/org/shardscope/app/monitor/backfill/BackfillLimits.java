package org.shardscope.app.monitor.backfill;

import java.time.Duration;
import org.shardscope.client.topology.Keyspace;

/**
 * What bounds a backfill.
 *
 * @param tableRows the table is emptied whenever it holds this many
 * @param backlogRows the backfill stops when the replicas have this many left to apply
 */
public record BackfillLimits(Duration duration, long tableRows, long backlogRows) {
    /** The table and the replication logs each get this much, over all servers. */
    private static final long BUDGET_BYTES = 300_000_000;

    private static final long TABLE_BYTES_PER_ROW = 100;
    private static final long LOG_BYTES_PER_ROW = 40;

    /** Limits that keep the backfill's disk use under 1 GB, however many copies of a row the keyspace keeps. */
    public static BackfillLimits of(Keyspace keyspace, Duration duration) {
        int copies = keyspace.shards().stream()
                .mapToInt(shard -> shard.tablets().size())
                .reduce(1, Math::max);
        return new BackfillLimits(
                duration, BUDGET_BYTES / copies / TABLE_BYTES_PER_ROW, BUDGET_BYTES / copies / LOG_BYTES_PER_ROW);
    }
}
