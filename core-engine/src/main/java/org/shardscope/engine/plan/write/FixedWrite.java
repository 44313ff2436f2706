package org.shardscope.engine.plan.write;

import java.util.List;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.context.PlanDescription;

/** A write to a table that is whole on each shard that has it. The first query's reply is the statement's. */
public record FixedWrite(WriteVerb verb, Table table, List<ShardQuery> queries) implements WritePlan {
    /** SQL for one shard. */
    public record ShardQuery(ShardId shard, String sql) {}

    @Override
    public PlanDescription describe() {
        return verb.node()
                .variant(variant(verb, table))
                .keyspace(table.keyspace())
                .with("Query", queries.getFirst().sql());
    }

    static String variant(WriteVerb verb, Table table) {
        if (!table.keyspace().sharded()) {
            return "Unsharded";
        }
        if (verb == WriteVerb.INSERT) {
            return "Sharded";
        }
        return table.kind() == Table.Kind.REFERENCE ? "Reference" : "EqualUnique";
    }
}
