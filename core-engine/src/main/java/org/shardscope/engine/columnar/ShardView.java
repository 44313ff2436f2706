package org.shardscope.engine.columnar;

import java.util.Map;
import org.shardscope.engine.plan.column.StoredTable;

/**
 * What a learner had when the store last committed.
 *
 * @param cut the last cut that it reached
 * @param changedAt for each table, followed or not, the first cut that has its last change. {@code ""} stands for all
 * @param settled whether every table is ready or refused
 */
record ShardView(long cut, Map<String, Table> tables, Map<String, Long> changedAt, boolean settled) {
    static final String ALL_TABLES = "";

    sealed interface Table {}

    record Ready(StoredTable layout, String stored, long rows) implements Table {}

    /** {@code reason} comes after the table's name. */
    record Absent(String reason) implements Table {}

    boolean changedAfter(long earlierCut, String table) {
        return Math.max(changedAt.getOrDefault(table, 0L), changedAt.getOrDefault(ALL_TABLES, 0L)) > earlierCut;
    }
}
