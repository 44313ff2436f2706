package org.shardscope.engine.gateway.shard;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardscope.engine.plan.context.Describer;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Answers the planner's questions from one shard, under the session's settings. Only that session's thread may ask. */
public record ServerDescriber(ShardLink link) implements Describer {
    @Override
    public List<ColumnDefinition> describe(String keyspace, String sql) {
        return link.ask(
                keyspace, connection -> connection.server().describe(sql).columns());
    }

    /** EXPLAIN asks the storage engine, while information_schema may repeat yesterday's figure. */
    @Override
    public long estimateRows(String keyspace, String sql) {
        return link.ask(keyspace, connection -> {
            RowStream plan = (RowStream) connection.server().execute("EXPLAIN FORMAT=TRADITIONAL " + sql);
            int column =
                    plan.columns().stream().map(ColumnDefinition::name).toList().indexOf("rows");
            // The tables of one SELECT are nested loops, each run once for every row of those before it.
            Map<String, Double> loops = new HashMap<>();
            double examined = 0;
            for (Row table : plan.toList()) {
                double rows = Double.parseDouble(
                        requireNonNullElse(table.text(column), "0").split(" ", 2)[0]);
                examined += loops.merge(String.valueOf(table.text(0)), rows, (outer, inner) -> outer * inner);
            }
            return (long) examined;
        });
    }
}
