package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.shardscope.engine.gateway.shard.ShardLink;
import org.shardscope.engine.plan.Describer;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.RowStream;

/** Answers the planner's questions from one shard, under the session's settings. */
record ServerDescriber(ShardLink link) implements Describer {
    @Override
    public List<ColumnDefinition> describe(String keyspace, String sql) {
        return link.ask(
                keyspace, connection -> connection.server().describe(sql).columns());
    }

    /** EXPLAIN asks the storage engine, while information_schema may repeat yesterday's figure. */
    @Override
    public long estimateRows(String keyspace, String table) {
        return link.ask(keyspace, connection -> {
            RowStream plan =
                    (RowStream) connection.server().execute("EXPLAIN SELECT * FROM " + Printer.identifier(table));
            int column =
                    plan.columns().stream().map(ColumnDefinition::name).toList().indexOf("rows");
            return Long.parseLong(requireNonNullElse(plan.toList().getFirst().text(column), "0"));
        });
    }
}
