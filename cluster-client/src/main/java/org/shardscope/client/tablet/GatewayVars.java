package org.shardscope.client.tablet;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** One vtgate's counters since its start, by keyspace. A statement that names no keyspace counts under "". */
public record GatewayVars(Map<String, Timing> timings, Map<String, Long> errors, OptionalLong uptimeNanos) {
    public static final Set<String> KEYS = Set.of("VtgateApi", "VtgateApiErrorCounts", "Uptime");

    public static Optional<GatewayVars> parse(JsonNode vars) {
        JsonNode histograms = vars.path("VtgateApi").path("Histograms");
        if (!histograms.isObject()) {
            return Optional.empty();
        }
        Map<String, Timing> timings = new HashMap<>();
        for (Map.Entry<String, JsonNode> call : histograms.properties()) {
            timings.merge(keyspace(call.getKey()), Timing.parse(call.getValue()), Timing::plus);
        }
        Map<String, Long> errors = new HashMap<>();
        for (Map.Entry<String, JsonNode> call :
                vars.path("VtgateApiErrorCounts").properties()) {
            errors.merge(keyspace(call.getKey()), call.getValue().asLong(), Long::sum);
        }
        return Optional.of(new GatewayVars(timings, errors, DebugVars.counter(vars.path("Uptime"))));
    }

    /** Of one keyspace, or of all statements if it is empty. */
    public Timing timing(String keyspace) {
        return keyspace.isEmpty()
                ? timings.values().stream().reduce(Timing.NONE, Timing::plus)
                : timings.getOrDefault(keyspace, Timing.NONE);
    }

    /** As {@link #timing}. */
    public long errorsOf(String keyspace) {
        return keyspace.isEmpty()
                ? errors.values().stream().mapToLong(Long::longValue).sum()
                : errors.getOrDefault(keyspace, 0L);
    }

    /** A label is {@code Operation.Keyspace.TabletType}, and for errors {@code .Code}. */
    private static String keyspace(String label) {
        String[] parts = label.split("\\.", -1);
        return parts.length > 1 ? parts[1] : "";
    }
}
