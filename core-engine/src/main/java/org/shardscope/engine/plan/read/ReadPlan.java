package org.shardscope.engine.plan.read;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.plan.context.Describer;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.operator.OperatorDescriber;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.value.ColumnDefinition;

/**
 * How to answer a query.
 *
 * @param columns the result's columns, or null where the shards' own are right
 * @param fallback plans the statement as one Gather, for when a subquery's result turns out unfit to be bound. It takes
 *     the describer of the session that runs the plan, which is often not the one that made it
 * @param store {@link Store#ROW} unless the plan reads the column store
 */
public record ReadPlan(
        PlanOperator root,
        @Nullable List<ColumnDefinition> columns,
        Function<Describer, PlanOperator> fallback,
        Catalog catalog,
        Store store,
        Work work) {

    /** What the query does besides reading rows, which decides how closely its shards must be coordinated. */
    public enum Work {
        /** Reads one table, and calls no function that takes time or gives the time. */
        PLAIN,
        TIMELESS,
        READS_CLOCK
    }

    /** For a root with no subquery, which never needs a fallback. */
    public ReadPlan withRoot(PlanOperator other) {
        return new ReadPlan(other, columns, _ -> other, catalog, store, work);
    }

    public PlanDescription describe() {
        return new OperatorDescriber(catalog, (_, _) -> {}).describe(root);
    }
}
