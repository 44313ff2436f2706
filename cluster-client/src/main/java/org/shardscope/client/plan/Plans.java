package org.shardscope.client.plan;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;

/** Fetches and parses plans. */
public final class Plans {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> STRUCTURE = Set.of(
            "OperatorType",
            "Variant",
            "InputName",
            "Keyspace",
            "Shards",
            "Inputs",
            "NoOfCalls",
            "AvgNumberOfRows",
            "MedianNumberOfRows",
            "ShardsQueried",
            "TimeNs");
    private static final Pattern ONE_SHARD = Pattern.compile("Shard\\((.+)\\)");

    /** A query as one shard received it. */
    public record SentQuery(String keyspace, String shard, String sql) {}

    private Plans() {}

    /** Plans a statement without running it. */
    public static PlanDocument plan(SqlSession session, String sql) throws ClusterException {
        return document(session, "VEXPLAIN PLAN " + sql);
    }

    /**
     * Runs the statement, even a write, and gives its plan with what each operator did. A read that is too large or too slow
     * for vtgate's OLTP workload is run again as a stream, whose figures are fewer.
     */
    public static PlanDocument trace(SqlSession session, String sql, boolean writes) throws ClusterException {
        String vexplain = (writes ? "VEXPLAIN /*vt+ EXECUTE_DML_QUERIES */ TRACE " : "VEXPLAIN TRACE ") + sql;
        try {
            return document(session, vexplain);
        } catch (SqlFailure e) {
            if (writes || !needsStreaming(e)) {
                throw e;
            }
            String json = String.join("", session.queryStreamed(vexplain).column(0));
            return new PlanDocument(StreamedTrace.corrected(parse(json)), json);
        }
    }

    private static boolean needsStreaming(SqlFailure failure) {
        String message = String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT);
        return Stream.of(
                        "row count exceeded",
                        "message larger than max",
                        "maximum statement execution time exceeded, elapsed")
                .anyMatch(message::contains);
    }

    /** Runs a read, and gives the queries that the shards received, with their values. */
    public static List<SentQuery> sentQueries(SqlSession session, String sql) throws ClusterException {
        SqlResult.Rows log;
        try {
            log = session.query("VEXPLAIN QUERIES " + sql);
        } catch (SqlFailure e) {
            if (!needsStreaming(e)) {
                throw e;
            }
            log = session.queryStreamed("VEXPLAIN QUERIES " + sql);
        }
        return log.rows().stream()
                .map(row -> new SentQuery(
                        String.valueOf(row.get(1)), String.valueOf(row.get(2)), String.valueOf(row.get(3))))
                .toList();
    }

    private static PlanDocument document(SqlSession session, String vexplain) throws ClusterException {
        String json = String.join("", session.query(vexplain).column(0));
        return new PlanDocument(parse(json), json);
    }

    public static PlanNode parse(String json) throws ClusterException {
        try {
            JsonNode root = JSON.readTree(json);
            if (!root.has("OperatorType")) {
                throw new ClusterException("The gateway's plan names no operator.");
            }
            return node(root);
        } catch (JsonProcessingException e) {
            throw new ClusterException("The gateway's plan is not valid JSON.", e);
        }
    }

    static PlanNode node(JsonNode json) {
        Map<String, List<String>> properties = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> entry : json.properties()) {
            if (!STRUCTURE.contains(entry.getKey())) {
                properties.put(entry.getKey(), texts(entry.getValue()));
            }
        }
        return new PlanNode(
                json.path("OperatorType").asText(),
                json.path("Variant").asText(),
                json.path("InputName").asText(),
                target(json),
                Collections.unmodifiableMap(properties),
                actuals(json),
                json.path("Inputs").valueStream().map(Plans::node).toList());
    }

    private static Optional<Actuals> actuals(JsonNode json) {
        long calls = json.path("NoOfCalls").asLong();
        if (calls == 0) {
            return Optional.empty();
        }
        return Optional.of(new Actuals(
                calls,
                Math.round(calls * json.path("AvgNumberOfRows").asDouble()),
                json.path("ShardsQueried").asLong(),
                Optional.ofNullable(json.get("TimeNs"))
                        .map(time -> Duration.ofNanos(Math.max(0, time.asLong() - nanosOfInputs(json))))));
    }

    private static long nanosOfInputs(JsonNode json) {
        return json.path("Inputs")
                .valueStream()
                .mapToLong(input -> input.has("TimeNs") ? input.path("TimeNs").asLong() : nanosOfInputs(input))
                .sum();
    }

    private static Optional<PlanNode.Target> target(JsonNode json) {
        JsonNode keyspace = json.path("Keyspace");
        // These name a keyspace, but their SQL runs on temporary tables or in the column store, not on a shard.
        if (!keyspace.has("Name") || json.path("OperatorType").asText().matches("Gather|ColumnStore")) {
            return Optional.empty();
        }
        return Optional.of(new PlanNode.Target(
                keyspace.path("Name").asText(),
                keyspace.path("Sharded").asBoolean(),
                Optional.ofNullable(json.get("Shards")).map(Plans::texts).or(() -> destination(json))));
    }

    private static Optional<List<String>> destination(JsonNode json) {
        Matcher shard = ONE_SHARD.matcher(json.path("TargetDestination").asText());
        return shard.matches() ? Optional.of(List.of(shard.group(1))) : Optional.empty();
    }

    static List<String> texts(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .map(entry -> entry.getKey() + " = " + text(entry.getValue()))
                    .toList();
        }
        return value.isArray() ? value.valueStream().map(Plans::text).toList() : List.of(text(value));
    }

    private static String text(JsonNode value) {
        return value.isValueNode() ? value.asText() : value.toString();
    }
}
