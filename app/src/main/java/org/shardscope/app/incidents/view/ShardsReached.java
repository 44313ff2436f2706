package org.shardscope.app.incidents.view;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.shardscope.app.incidents.statement.StatementNamer;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.plan.QueryStatistic;

/** How many shard queries a client's statement makes, which only the gateway's plan cache knows. */
final class ShardsReached {
    private ShardsReached() {}

    /** For each statement that a plan sends to its shards, by its key: the figure of the plan that ran most. Blocks. */
    static Map<Long, Double> read(ClusterClient client) throws ClusterException, InterruptedException {
        Map<Long, Double> reached = new HashMap<>();
        for (QueryStatistic query : new QueryActivity(client.http())
                .recent().stream()
                        .sorted(Comparator.comparingLong(QueryStatistic::executions))
                        .toList()) {
            Stream.concat(
                            Stream.of(query.sql()),
                            query.plan().stream().flatMap(PlanNode::routes).map(PlanNode::sql))
                    .map(Placeholders::unnamed)
                    // A tablet adds a limit to a statement that has none.
                    .flatMap(sql -> Stream.of(sql, sql + " limit ?"))
                    .forEach(sql -> reached.put(
                            StatementNamer.name(query.keyspace(), sql, "", false)
                                    .statement()
                                    .key(),
                            query.shardQueriesPerExecution()));
        }
        return reached;
    }
}
