package org.shardscope.client.plan;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;

/** The plan of one MySQL or MariaDB server, as a tree of the same kind as a gateway's. */
public final class ServerPlans {

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .build();
    private static final Pattern TEXT_LINE = Pattern.compile("(?m)^( *\"[\\w-]+\": \")(.*)(\",?)$");

    /** Objects that hold figures, not steps. */
    private static final Set<String> FIGURES = Set.of("cost_info", "r_engine_stats", "query_optimization");

    private ServerPlans() {}

    /** Plans a statement without running it. */
    public static PlanDocument plan(SqlSession session, String sql) throws ClusterException {
        PlanDocument plan = parse(cell(session, "EXPLAIN FORMAT=JSON " + sql));
        // Version 2 of MySQL's JSON has no plan for a write to one table.
        return plan.root().operator().startsWith("<not executable")
                ? new PlanDocument(group("statement", accesses(session, sql)), plan.text())
                : plan;
    }

    /** How each table is read, from the tabular EXPLAIN that all servers share. Its columns are the properties. */
    public static List<PlanNode> accesses(SqlSession session, String sql) throws ClusterException {
        SqlResult.Rows plan = session.query("EXPLAIN FORMAT=TRADITIONAL " + sql);
        List<PlanNode> accesses = new ArrayList<>();
        for (var row : plan.rows()) {
            Map<String, List<String>> properties = new LinkedHashMap<>();
            for (int i = 0; i < row.size(); i++) {
                String name = plan.columns().get(i).name();
                Optional.ofNullable(row.get(i))
                        .ifPresent(cell -> properties.put(name.equals("table") ? "table_name" : name, List.of(cell)));
            }
            String type = String.join("", properties.getOrDefault("type", List.of()));
            accesses.add(new PlanNode("Table", type, "", Optional.empty(), properties, Optional.empty(), List.of()));
        }
        return accesses;
    }

    /** Runs the statement, even a write, and gives its plan with what each step did. */
    public static PlanDocument analyze(SqlSession session, String sql) throws ClusterException {
        ServerIdentity server = ServerIdentity.of(session);
        if (server.isMySqlBefore(8, 0, 18)) {
            throw new ClusterException("Measuring a plan needs MySQL 8.0.18 or later, and this is " + server.number()
                    + ". The statement was not run.");
        }
        return server.isMariaDb()
                ? parse(cell(session, "ANALYZE FORMAT=JSON " + sql))
                : IteratorTree.parse(cell(session, "EXPLAIN ANALYZE FORMAT=TREE " + sql));
    }

    private static String cell(SqlSession session, String sql) throws ClusterException {
        return String.join("", session.query(sql).column(0));
    }

    static PlanDocument parse(String json) throws ClusterException {
        try {
            JsonNode document = read(json);
            if (document.has("operation") || document.has("query_plan")) {
                return new PlanDocument(
                        iterator(document.has("operation") ? document : document.path("query_plan")), json);
            }
            PlanNode whole = step("statement", document);
            return new PlanDocument(whole.inputs().size() == 1 ? whole.inputs().getFirst() : whole, json);
        } catch (JsonProcessingException e) {
            throw new ClusterException("The server's plan is not valid JSON.", e);
        }
    }

    /** MariaDB copies a condition into its JSON without escaping quotes, but keeps each value on a line of its own. */
    private static JsonNode read(String json) throws JsonProcessingException {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException unescaped) {
            return JSON.readTree(TEXT_LINE
                    .matcher(json)
                    .replaceAll(line -> Matcher.quoteReplacement(line.group(1)
                            + line.group(2).replace("\\", "\\\\").replace("\"", "\\\"")
                            + line.group(3))));
        }
    }

    /** A step of version 2, which words it as EXPLAIN ANALYZE does. */
    private static PlanNode iterator(JsonNode json) {
        PlanNode worded = IteratorTree.named(json.path("operation").asText("Step"));
        Map<String, List<String>> properties = new LinkedHashMap<>(worded.properties());
        List<PlanNode> inputs = new ArrayList<>();
        for (Map.Entry<String, JsonNode> entry : json.properties()) {
            if (entry.getKey().startsWith("inputs")) {
                entry.getValue().forEach(input -> inputs.add(iterator(input)));
            } else if (!Set.of("operation", "table_name").contains(entry.getKey())) {
                properties.put(entry.getKey(), Plans.texts(entry.getValue()));
            }
        }
        return new PlanNode(worded.operator(), "", "", Optional.empty(), properties, Optional.empty(), inputs);
    }

    private static PlanNode step(String key, JsonNode json) {
        Map<String, List<String>> properties = new LinkedHashMap<>();
        List<PlanNode> inputs = new ArrayList<>();
        for (Map.Entry<String, JsonNode> entry : json.properties()) {
            String name = entry.getKey();
            JsonNode value = entry.getValue();
            if (FIGURES.contains(name)) {
                value.properties().forEach(figure -> properties.put(figure.getKey(), Plans.texts(figure.getValue())));
            } else if (value.isObject()) {
                inputs.add(step(name, value));
            } else if (value.path(0).isObject()) {
                inputs.addAll(steps(name, value));
            } else if (!value.isBoolean() || value.asBoolean()) {
                properties.put(name, Plans.texts(value));
            }
        }
        return new PlanNode(
                title(key),
                json.path("access_type").asText(),
                "",
                Optional.empty(),
                Collections.unmodifiableMap(properties),
                actuals(key, json),
                inputs);
    }

    /** A list of steps is a step of its own, as a join is. Its entries often only wrap one step each. */
    private static List<PlanNode> steps(String key, JsonNode array) {
        List<PlanNode> members = array.valueStream()
                .map(entry -> {
                    PlanNode member = step(key, entry);
                    return member.inputs().size() == 1 ? member.inputs().getFirst() : member;
                })
                .toList();
        boolean onlyAList = key.equals("query_specifications") || (key.equals("nested_loop") && members.size() == 1);
        return onlyAList ? members : List.of(group(key, members));
    }

    private static PlanNode group(String key, List<PlanNode> members) {
        return new PlanNode(title(key), "", "", Optional.empty(), Map.of(), Optional.empty(), members);
    }

    private static String title(String key) {
        String words = key.replace("_operation", "").replace('_', ' ').replace('-', ' ');
        return words.isEmpty() ? "Step" : words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }

    /** MariaDB counts rows for tables and sorts alone. A table's are those of one loop. */
    private static Optional<Actuals> actuals(String key, JsonNode json) {
        boolean sorts = key.equals("filesort");
        JsonNode rows = json.path(sorts ? "r_output_rows" : "r_rows");
        if (!rows.isNumber()) {
            return Optional.empty();
        }
        long loops = json.path("r_loops").asLong(1);
        double milliseconds = json.path("r_total_time_ms").asDouble()
                + json.path("r_table_time_ms").asDouble()
                + json.path("r_other_time_ms").asDouble();
        double kept = json.path("r_filtered").asDouble(100) / 100;
        return Optional.of(new Actuals(
                loops,
                Math.round(rows.asDouble() * loops * kept),
                0,
                Optional.of(Duration.ofNanos(Math.round(milliseconds * 1e6))).filter(Duration::isPositive)));
    }
}
