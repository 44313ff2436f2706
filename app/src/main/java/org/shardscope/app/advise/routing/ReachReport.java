package org.shardscope.app.advise.routing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.app.advise.routing.Statements.Routable;
import org.shardscope.engine.plan.context.PlanContext;

/**
 * How a workload fares under one VSchema. Shares are of the executions that can be routed, from 0 to 1.
 *
 * @param cost the mean number of queries that the shards get for one execution
 * @param offenders what does not stay on one shard, with the most wasted work first
 */
public record ReachReport(Map<Reach, Double> shares, double cost, List<Offender> offenders) {
    public record Offender(String statement, RouteCost route, double share) {}

    public static ReachReport of(Statements statements, PlanContext context) {
        Router router = new Router(context);
        Map<Reach, Double> shares = new EnumMap<>(Reach.class);
        List<Offender> offenders = new ArrayList<>();
        double total = statements.routableExecutions();
        double cost = 0;
        for (Routable statement : statements.routable()) {
            Statements.stopIfCancelled();
            double share = statement.executions() / total / statement.samples().size();
            Map<Reach, Offender> byReach = new TreeMap<>();
            for (var sample : statement.samples()) {
                RouteCost route = router.route(sample, statement.usage());
                shares.merge(route.reach(), share, Double::sum);
                cost += share * route.cost();
                byReach.merge(
                        route.reach(),
                        new Offender(statement.kind().text(), route, share),
                        (first, _) -> new Offender(first.statement(), first.route(), first.share() + share));
            }
            byReach.remove(Reach.ONE_SHARD);
            offenders.addAll(byReach.values());
        }
        offenders.sort(Comparator.comparingDouble(
                offender -> -offender.share() * (offender.route().cost() - 1)));
        return new ReachReport(shares, cost, List.copyOf(offenders));
    }

    public double share(Reach reach) {
        return shares.getOrDefault(reach, 0.0);
    }
}
