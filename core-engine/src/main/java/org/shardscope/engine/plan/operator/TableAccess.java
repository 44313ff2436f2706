package org.shardscope.engine.plan.operator;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.context.StoredColumn;

/**
 * How a {@link PlanOperator.ColumnQuery} reads one table: from the learners, or else from the row store by {@code rows},
 * which gives the {@code columns} in order.
 *
 * @param rowMicros the estimated cost of the row store's best way, an index lookup or a scan
 */
public record TableAccess(
        String alias,
        Table table,
        List<StoredColumn> columns,
        @Nullable PlanOperator rows,
        long rowMicros,
        long columnMicros) {
    public List<ShardId> shards() {
        return table.kind() == Table.Kind.ORDINARY
                ? table.shards()
                : table.shards().subList(0, 1);
    }

    String describe() {
        return "%s from the %s store (row %s µs, column %s)"
                .formatted(
                        table,
                        rows == null ? "column" : "row",
                        rowMicros,
                        rows != null && columnMicros == 0 ? "not held" : columnMicros + " µs");
    }
}
