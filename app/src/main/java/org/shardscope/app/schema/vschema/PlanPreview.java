package org.shardscope.app.schema.vschema;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.catalog.ClusterCatalog;
import org.shardscope.app.catalog.UsableVSchema;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.plan.QueryStatistic;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchemaCheck;
import org.shardscope.engine.plan.Planner;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.value.SqlError;
import vschema.Vschema;

/** Plans a cluster's recent queries offline, under its VSchema and under an edited one. */
final class PlanPreview {
    private static final int MOST_QUERIES = 1_000;

    private final Catalog catalog;
    private final List<Planned> baseline;
    private final boolean onThisMachine;

    /** {@code tree} is empty if the query cannot be planned, and then {@code summary} says why. */
    private record Planned(QueryStatistic query, Optional<Map<String, Object>> tree, String summary) {}

    record Change(String sql, long executions, String before, String after, boolean breaks) {}

    /**
     * What an edit does.
     *
     * @param changes the queries that it breaks first, then the most frequent
     * @param compared how many queries had a plan to compare
     * @param findings where the edited VSchema newly disagrees with the tables
     */
    record Result(List<Change> changes, int compared, int unplannable, List<String> findings) {
        String summary() {
            long broken = changes.stream().filter(Change::breaks).count();
            if (compared + unplannable == 0) {
                return "The gateway has run no query to compare.";
            }
            return "%d of %d recent %s plan%s.%s"
                    .formatted(
                            changes.size(),
                            compared,
                            compared == 1 ? "query would change" : "queries would change",
                            broken == 0 ? "" : ", and " + broken + " of those would fail",
                            unplannable == 0 ? "" : " " + unplannable + " more could not be planned.");
        }
    }

    PlanPreview(Catalog catalog, List<QueryStatistic> queries, boolean onThisMachine) {
        this.catalog = catalog;
        this.onThisMachine = onThisMachine;
        baseline = queries.stream()
                .filter(query -> !query.keyspace().isEmpty())
                .limit(MOST_QUERIES)
                .map(query -> plan(query, catalog))
                .toList();
    }

    static PlanPreview read(ClusterClient client, boolean onThisMachine) throws ClusterException, InterruptedException {
        List<QueryStatistic> recent = new QueryActivity(client.http()).recent();
        return new PlanPreview(ClusterCatalog.read(client).catalog(), recent, onThisMachine);
    }

    Result under(String keyspace, Vschema.Keyspace edited) {
        Keyspace before = catalog.keyspace(keyspace);
        Keyspace after = new Keyspace(
                keyspace,
                UsableVSchema.of(edited, onThisMachine).vschema(),
                before.shards().stream().map(ShardId::name).toList(),
                before.schema());
        Catalog changed = catalog.with(after);
        List<Change> changes = new ArrayList<>();
        int unplannable = 0;
        for (Planned old : baseline) {
            Planned now = plan(old.query(), changed);
            if (!old.tree().equals(now.tree())) {
                String summary = now.summary() + (now.summary().equals(old.summary()) ? " (details differ)" : "");
                changes.add(new Change(
                        old.query().sql(),
                        old.query().executions(),
                        old.summary(),
                        summary,
                        now.tree().isEmpty()));
            } else if (old.tree().isEmpty()) {
                unplannable++;
            }
        }
        changes.sort(Comparator.comparing(Change::breaks)
                .thenComparing(Change::executions)
                .reversed());
        List<VSchemaCheck.Finding> findings = new ArrayList<>(VSchemaCheck.findings(changed, after));
        findings.removeAll(VSchemaCheck.findings(catalog, before));
        return new Result(
                changes,
                baseline.size() - unplannable,
                unplannable,
                findings.stream().map(VSchemaCheck.Finding::withRemedy).toList());
    }

    private static Planned plan(QueryStatistic query, Catalog catalog) {
        try {
            PlanContext context = PlanContext.offline(catalog, query.keyspace());
            String sql = Placeholders.fill(query.sql(), Map.of());
            PlanDescription plan = Planner.plan(Parser.parse(sql, context.dialect()), sql, context)
                    .describe();
            String routes = routes(plan).collect(Collectors.joining(" + "));
            return new Planned(query, Optional.of(plan.toMap()), routes.isEmpty() ? "No shard" : routes);
        } catch (SqlError e) {
            return new Planned(query, Optional.empty(), "Fails: " + e.getMessage());
        }
    }

    /** How each part of a plan finds its shards, such as "Scatter" or "EqualUnique by hash". */
    private static Stream<String> routes(PlanDescription node) {
        Object vindex = node.get("Vindex");
        Stream<String> own = node.get("Keyspace") == null
                ? Stream.empty()
                : Stream.ofNullable(node.get("Variant"))
                        .map(variant -> variant + (vindex == null ? "" : " by " + vindex));
        return Stream.concat(own, node.inputs().stream().flatMap(PlanPreview::routes));
    }
}
