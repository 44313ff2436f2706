package org.shardscope.app.workbench.plan.shard;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.app.workbench.plan.subject.PlannedStatement;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.plan.Plans;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Topology;

/**
 * Finds the SQL that each shard gets from a route, with real values: a server plans by them, so made-up ones would
 * give another plan.
 */
public record RouteQueries(PlannedStatement subject, PlanNode root, PlanNode route, Topology topology) {
    String keyspace() {
        return route.target().orElseThrow().keyspace();
    }

    /** The SQL by shard, if it is known without a run. A route that could go to any shard is given for them all. */
    Optional<Map<String, String>> known() {
        boolean complete = Placeholders.names(route.sql()).isEmpty();
        if (!complete && !root.inputs().isEmpty()) {
            return Optional.empty();
        }
        List<String> shards = route.shards(topology)
                .orElseGet(() -> topology.keyspace(keyspace()).stream()
                        .flatMap(found -> found.servingShards().stream())
                        .map(Shard::name)
                        .toList());
        Map<String, String> queries = new LinkedHashMap<>();
        shards.forEach(shard -> queries.put(shard, complete ? route.sql() : subject.sql()));
        return Optional.of(queries);
    }

    /** Why the statement is not run for its values, to follow "it". */
    Optional<String> obstacle() {
        // Vitess 23 drops the connection on VEXPLAIN QUERIES of such a statement.
        return subject.changes()
                .or(() -> Optional.of("reads information_schema")
                        .filter(_ ->
                                root.routes().anyMatch(node -> node.variant().equals("DBA"))));
    }

    /** Runs the statement, which must be a read, and keeps the first query that each shard got from the route. */
    Map<String, String> observed(SqlSession session) throws ClusterException {
        Map<String, String> queries = new TreeMap<>();
        for (Plans.SentQuery sent : subject.withoutWriting(session, _ -> Plans.sentQueries(session, subject.sql()))) {
            if (sent.keyspace().equals(keyspace())
                    && !queries.containsKey(sent.shard())
                    && Placeholders.isInstance(sent.sql(), route.sql())) {
                queries.put(sent.shard(), sent.sql());
            }
        }
        return queries;
    }
}
