package org.shardscope.engine.plan.write;

import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.PlanNode;
import org.shardscope.engine.sql.Printer;

/** {@code SELECT NEXT count VALUES FROM sequence}. */
public record NextValuesPlan(Table sequence, long count) implements WritePlan {
    @Override
    public PlanNode describe() {
        return PlanNode.of("Route")
                .variant("Next")
                .keyspace(sequence.keyspace())
                .with("Query", "select next %d values from %s".formatted(count, Printer.identifier(sequence.name())));
    }
}
