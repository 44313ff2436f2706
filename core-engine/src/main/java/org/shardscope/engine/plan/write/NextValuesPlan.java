package org.shardscope.engine.plan.write;

import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.sql.Printer;

/** {@code SELECT NEXT count VALUES FROM sequence}. */
public record NextValuesPlan(Table sequence, long count, Catalog catalog) implements WritePlan {
    @Override
    public PlanDescription describe() {
        return PlanDescription.of("Route")
                .variant("Next")
                .keyspace(sequence.keyspace())
                .with("Query", "select next %d values from %s".formatted(count, Printer.identifier(sequence.name())));
    }
}
