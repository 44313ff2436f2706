package org.shardscope.app.advise.search;

import java.util.Map;

/**
 * What some of a table's rows show.
 *
 * @param large whether the table has more than {@link #SMALL_TABLE_ROWS} rows, in which case {@code rows} is that
 * @param columns none if the table is empty or could not be sampled
 */
public record DataSample(long rows, boolean large, Map<String, Spread> columns) {
    /** The most that is counted, read whole, or copied to every shard. */
    public static final int SMALL_TABLE_ROWS = 200_000;

    public static DataSample ofSize(long rows) {
        return new DataSample(Math.min(rows, SMALL_TABLE_ROWS), rows > SMALL_TABLE_ROWS, Map.of());
    }

    /** {@code commonestShare} is the share of the sampled rows that have the commonest value, from 0 to 1 */
    public record Spread(int sampled, int distinct, double commonestShare) {}
}
