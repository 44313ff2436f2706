package org.shardscope.client.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the gateway has counted for one cached plan, since that plan entered its cache.
 *
 * @param sql with bind variables where the gateway took out the values
 * @param rows those returned and those changed
 * @param tables each as {@code keyspace.table}
 */
public record QueryStatistic(
        String sql,
        Optional<PlanNode> plan,
        long executions,
        Duration time,
        long shardQueries,
        long rows,
        long errors,
        List<String> tables) {

    /** Reads {@code /debug/query_plans}: an object of plans, or before Vitess 18 an array of keys and values. */
    static List<QueryStatistic> listOf(JsonNode page) {
        return page.valueStream()
                .map(entry -> page.isArray() ? entry.path("Value") : entry)
                .filter(plan -> plan.path("ExecCount").asLong() > 0)
                .map(QueryStatistic::of)
                .toList();
    }

    /** One for each statement and plan, over several gateways. */
    static Collection<QueryStatistic> sum(Collection<List<QueryStatistic>> gateways) {
        Map<List<Object>, QueryStatistic> sums = new LinkedHashMap<>();
        gateways.forEach(all ->
                all.forEach(each -> sums.merge(List.of(each.sql, each.tables, each.plan), each, QueryStatistic::plus)));
        return sums.values();
    }

    private QueryStatistic plus(QueryStatistic other) {
        return new QueryStatistic(
                sql,
                plan,
                executions + other.executions,
                time.plus(other.time),
                shardQueries + other.shardQueries,
                rows + other.rows,
                errors + other.errors,
                tables);
    }

    private static QueryStatistic of(JsonNode json) {
        return new QueryStatistic(
                json.path("Original").asText(),
                Optional.ofNullable(json.get("Instructions")).map(Plans::node),
                json.path("ExecCount").asLong(),
                Duration.ofNanos(json.path("ExecTime").asLong()),
                json.path("ShardQueries").asLong(),
                json.path("RowsReturned").asLong() + json.path("RowsAffected").asLong(),
                json.path("Errors").asLong(),
                json.path("TablesUsed").valueStream().map(JsonNode::asText).toList());
    }

    /** The keyspace that it most likely ran in; empty if it names no table. */
    public String keyspace() {
        return tables.stream()
                .filter(table -> table.contains("."))
                .map(table -> table.substring(0, table.indexOf('.')))
                .findFirst()
                .orElse("");
    }

    public double shardQueriesPerExecution() {
        return (double) shardQueries / executions;
    }
}
