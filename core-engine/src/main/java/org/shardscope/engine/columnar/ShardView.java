package org.shardscope.engine.columnar;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.context.StoredTable;

/**
 * What a learner had when the store last committed.
 *
 * @param cut the last cut that it reached
 * @param place null until its feed has connected
 * @param settled whether every table is ready or refused
 */
record ShardView(
        long cut, Map<String, Table> tables, @Nullable Place place, boolean settled) {
    sealed interface Table {}

    record Ready(StoredTable layout, String stored, long rows) implements Table {}

    /** {@code reason} comes after the table's name. */
    record Absent(String reason) implements Table {}

    /** The tables hold the feed's commits up to this one. */
    record Place(Feed feed, FeedPosition arrival) {}
}
