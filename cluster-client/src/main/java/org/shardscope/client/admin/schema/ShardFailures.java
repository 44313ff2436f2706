package org.shardscope.client.admin.schema;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardscope.client.support.Wire;

/** Reads the JSON that vtctld puts into the message of a failed {@code ApplySchema}. */
final class ShardFailures {
    private static final String MARK = "ExecuteResult: ";
    private static final ObjectMapper JSON = new ObjectMapper();

    private ShardFailures() {}

    /** Says which shards failed and why, and what did take effect. Empty if the message is of another kind. */
    static Optional<String> explain(String message) {
        int mark = message.indexOf(MARK);
        if (mark < 0) {
            return Optional.empty();
        }
        try {
            return Optional.of(explain(JSON.readTree(message.substring(mark + MARK.length()))))
                    .filter(text -> !text.isEmpty());
        } catch (JsonProcessingException _) {
            return Optional.empty();
        }
    }

    private static String explain(JsonNode result) {
        Map<String, List<String>> shardsByError = new LinkedHashMap<>();
        for (JsonNode failed : result.path("FailedShards")) {
            String error = Wire.innermost(failed.path("Err").asText())
                    .replaceFirst("(?s) \\(sqlstate \\w+\\) during query: .*", "");
            shardsByError
                    .computeIfAbsent(error, _ -> new ArrayList<>())
                    .add(failed.path("Shard").asText());
        }
        List<String> lines = new ArrayList<>();
        shardsByError.forEach(
                (error, shards) -> lines.add("Failed on " + String.join(", ", shards) + ": " + error + "."));
        if (!result.path("ExecutorErr").asText().isEmpty()) {
            lines.add(Wire.innermost(result.path("ExecutorErr").asText()) + ".");
        }
        if (lines.stream().anyMatch(line -> line.contains("missing caller id"))) {
            lines.add("The tablets enforce table ACLs. Give this connection a caller id in its settings.");
        }
        List<String> succeeded = result.path("SuccessShards").findValuesAsText("Shard");
        if (!succeeded.isEmpty() && !shardsByError.isEmpty()) {
            lines.add("It succeeded on " + String.join(", ", succeeded) + ", so the shards may now differ.");
        }
        int index = result.path("CurSQLIndex").asInt();
        if (index > 0) {
            lines.add("That was statement " + (index + 1) + "; those before it took effect.");
        }
        return String.join("\n", lines);
    }
}
