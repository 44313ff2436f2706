package org.shardscope.client.tablet;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a monitor needs of {@code /debug/vars}. The counters run from the tablet's start.
 *
 * @param queries statements of every kind, BEGIN and COMMIT included
 * @param uptimeNanos the tablet's own clock when it read the counters
 */
public record TabletVars(long queries, OptionalLong uptimeNanos, OptionalLong heartbeatWrites, boolean serving) {
    static Optional<TabletVars> parse(JsonNode vars) {
        OptionalLong queries = counter(vars.path("Queries").path("TotalCount"));
        if (queries.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new TabletVars(
                queries.getAsLong(),
                counter(vars.path("Uptime")),
                counter(vars.path("HeartbeatWrites")),
                !vars.path("TabletStateName").asText().equals("NOT_SERVING")));
    }

    private static OptionalLong counter(JsonNode node) {
        return node.isIntegralNumber() ? OptionalLong.of(node.asLong()) : OptionalLong.empty();
    }
}
