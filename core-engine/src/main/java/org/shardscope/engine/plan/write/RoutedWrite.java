package org.shardscope.engine.plan.write;

import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.plan.route.Routing;

/** An UPDATE or DELETE that each of the routed shards runs as it is, on its own rows. */
public record RoutedWrite(WriteVerb verb, Table table, Routing routing, String sql, Catalog catalog)
        implements WritePlan {
    @Override
    public PlanDescription describe() {
        return routing.describe(verb.node()).with("Query", sql);
    }
}
