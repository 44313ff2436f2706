package org.shardscope.client.plan;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;

/** Fetches and parses plans. */
public final class Plans {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> STRUCTURE =
            Set.of("OperatorType", "Variant", "InputName", "Keyspace", "Shards", "Inputs");

    private Plans() {}

    /** Plans a statement without running it: {@code PLAN} is the form of VEXPLAIN that executes nothing. */
    public static PlanNode explain(SqlSession session, String sql) throws ClusterException {
        List<String> cells = session.query("VEXPLAIN PLAN " + sql).column(0);
        return parse(cells.isEmpty() ? "" : cells.getFirst());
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

    private static PlanNode node(JsonNode json) {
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
                json.path("Inputs").valueStream().map(Plans::node).toList());
    }

    private static Optional<PlanNode.Target> target(JsonNode json) {
        JsonNode keyspace = json.path("Keyspace");
        // Gather names a keyspace only as the place of its temporary tables; it reads no shard.
        if (!keyspace.has("Name") || json.path("OperatorType").asText().equals("Gather")) {
            return Optional.empty();
        }
        return Optional.of(new PlanNode.Target(
                keyspace.path("Name").asText(),
                keyspace.path("Sharded").asBoolean(),
                Optional.ofNullable(json.get("Shards")).map(Plans::texts)));
    }

    private static List<String> texts(JsonNode value) {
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
