package org.shardscope.client.tablet;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * What a monitor needs of a tablet's {@code /debug/vars}. The counters run from the tablet's start.
 *
 * @param uptimeNanos the tablet's own clock when it read the counters
 * @param heartbeatLagNanos zero on a Vitess tablet that reads no heartbeats
 * @param endedTransactions those that the tablet has killed for taking too long
 * @param primary whether the tablet holds itself to be one, which it knows before the topology is read again
 */
public record TabletVars(
        Map<StatementKind, Timing> timings,
        long errors,
        long endedTransactions,
        OptionalLong uptimeNanos,
        OptionalLong heartbeatWrites,
        OptionalLong heartbeatLagNanos,
        boolean serving,
        boolean primary) {
    public static final Set<String> KEYS = Set.of(
            "Queries",
            "Errors",
            "Kills",
            "Uptime",
            "HeartbeatWrites",
            "HeartbeatCurrentLagNs",
            "TabletStateName",
            "TabletType",
            "TabletAlias");

    /** Statements of every kind, BEGIN and COMMIT included. */
    public long queries() {
        return timings.values().stream().mapToLong(Timing::count).sum();
    }

    public static Optional<TabletVars> parse(JsonNode vars) {
        JsonNode histograms = vars.path("Queries").path("Histograms");
        if (!histograms.isObject()) {
            return Optional.empty();
        }
        Map<StatementKind, Timing> timings = new EnumMap<>(StatementKind.class);
        for (Map.Entry<String, JsonNode> plan : histograms.properties()) {
            timings.merge(StatementKind.ofPlan(plan.getKey()), Timing.parse(plan.getValue()), Timing::plus);
        }
        return Optional.of(new TabletVars(
                timings,
                vars.path("Errors").properties().stream()
                        .filter(code -> !code.getKey().equals("OK"))
                        .mapToLong(code -> code.getValue().asLong())
                        .sum(),
                vars.path("Kills").path("Transactions").asLong(),
                DebugVars.counter(vars.path("Uptime")),
                DebugVars.counter(vars.path("HeartbeatWrites")),
                DebugVars.counter(vars.path("HeartbeatCurrentLagNs")),
                !vars.path("TabletStateName").asText().equals("NOT_SERVING"),
                vars.path("TabletType").asText().equals("primary")));
    }
}
