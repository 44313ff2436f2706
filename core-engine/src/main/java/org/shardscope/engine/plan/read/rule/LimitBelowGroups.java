package org.shardscope.engine.plan.read.rule;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.route.JoinPart.Pushed;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query.Select;

/**
 * Limits the partial groups that each shard sends, where they come in the result's order.
 *
 * <pre>
 * Limit(Aggregate(Route))  ->  Limit(Aggregate(Route with LIMIT))
 * </pre>
 *
 * <p>A group among the first n of all is among the first n of each shard that has it. Where a shard's row is not a
 * whole result row, an index must give the order, and the groups come in batches.
 */
public final class LimitBelowGroups {
    private LimitBelowGroups() {}

    /**
     * The shards' groups, sorted by {@code order}, whose columns in the result are {@code keys}.
     *
     * @param leading how many of the keys start the result's order; all if they give it whole
     * @param inFinalOrder whether a shard sends one row for each group, and no other key sorts the result
     */
    public record PartialGroups(
            Pushed rows,
            Select query,
            List<OrderItem> order,
            List<ComparisonKey> keys,
            int leading,
            boolean inFinalOrder) {}

    public static PlanOperator route(Planning planning, PartialGroups groups, @Nullable FetchInBatches limit) {
        Placement placement = groups.rows().placement();
        if (limit != null
                && groups.leading() > 0
                && groups.order().stream().noneMatch(key -> planning.types().hasHiddenDigits(key.expression()))) {
            if (groups.inFinalOrder() && !limit.dropsRows()) {
                return planning.route(placement, groups.query().withLimit(Limit.of(limit.wanted())), groups.keys());
            }
            if (planning.estimates().isIndexed(groups.order().getFirst().expression())) {
                long first = limit.firstSize(
                        2.0 * placement.routing().keyspace().shards().size(), true);
                return limit.batch(
                        placement,
                        groups.query(),
                        groups.keys(),
                        groups.leading(),
                        new PlanOperator.Growth(first, Long.MAX_VALUE));
            }
        }
        return planning.route(placement, groups.query(), groups.keys());
    }
}
