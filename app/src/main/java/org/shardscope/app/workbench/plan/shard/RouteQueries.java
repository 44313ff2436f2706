package org.shardscope.app.workbench.plan.shard;

import com.google.common.collect.Maps;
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

    /** A route to information_schema has no shard of its own. */
    public boolean reachesShards() {
        return route.target().isPresent()
                && !route.sql().isEmpty()
                && !route.variant().equals("DBA");
    }

    /** With the literals that were typed. Variables that only a run gives values are left. */
    public String sql() {
        String filled =
                TypedValues.fill(Placeholders.withoutTypes(route.sql()), subject.sql(), root.runTimeVariables());
        return Placeholders.names(filled).isEmpty() || !root.inputs().isEmpty() ? filled : subject.sql();
    }

    /** A route that could go to any shard is given them all. */
    public List<String> shards() {
        return route.shards(topology)
                .orElseGet(() -> topology.keyspace(keyspace()).stream()
                        .flatMap(found -> found.servingShards().stream())
                        .map(Shard::name)
                        .toList());
    }

    /** One of its shards, on the type of tablet that the editor's target has. */
    public String target(String shard, String editorTarget) {
        return keyspace() + ":" + shard
                + (editorTarget.contains("@") ? editorTarget.substring(editorTarget.lastIndexOf('@')) : "");
    }

    /** The SQL by shard, if it is known without a run. */
    Optional<Map<String, String>> known() {
        String sql = sql();
        return Placeholders.names(sql).isEmpty() ? Optional.of(Maps.toMap(shards(), _ -> sql)) : Optional.empty();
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
