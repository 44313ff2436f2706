package org.shardscope.app.monitor.board;

import java.util.Optional;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.monitor.sampling.Coverage;

/**
 * What the charts say about where their figures come from, and about those that this connection cannot give.
 *
 * @param limits a sentence for above the charts, or empty
 */
public record Remarks(
        String limits,
        String ofQps,
        String ofHeartbeatLag,
        String ofServerLag,
        String noQueries,
        String noLag,
        String noMetrics,
        Optional<String> noReasons) {
    private static final String NOTHING = "Nothing was measured in this time.";

    /** For a recording, which does not say how it was made. */
    public static final Remarks RECORDED = new Remarks(
            "",
            "",
            "From heartbeats",
            "From the servers, in whole seconds",
            NOTHING,
            NOTHING,
            NOTHING,
            Optional.empty());

    public static Remarks of(ClusterConnection connection) {
        return switch (Coverage.of(connection)) {
            case TABLETS ->
                new Remarks(
                        "",
                        "",
                        connection.capabilities().hasFastHeartbeat()
                                ? "From heartbeats"
                                        + connection
                                                .replicaHandicap()
                                                .map(handicap -> ". " + handicap)
                                                .orElse("")
                                : "From heartbeats, which add up to 1 s",
                        "From the servers, in whole seconds",
                        NOTHING,
                        NOTHING,
                        NOTHING,
                        Optional.empty());
            case GATEWAY -> ofGateway(connection);
            case SERVER ->
                new Remarks(
                        "",
                        "",
                        "",
                        "From the server, in whole seconds",
                        "A plain server does not count this.",
                        "This server is not a replica, and lists none.",
                        NOTHING,
                        Optional.empty());
        };
    }

    private static Remarks ofGateway(ClusterConnection connection) {
        String why = connection
                .missing(ClusterPart.VTCTLD)
                .or(() -> connection.missing(ClusterPart.TABLET_HTTP))
                .orElse("");
        return new Remarks(
                "Only vtgate is watched. %s Missing: the throttler's metrics and refusals.".formatted(why),
                connection.has(ClusterPart.GATEWAY_HTTP)
                        ? "Totals and keyspaces as the vtgates count, shards as their servers do"
                        : "As the servers count",
                "",
                connection.has(ClusterPart.VTCTLD)
                        ? "From the servers, in whole seconds"
                        : "From the servers that vtgate picks, in whole seconds",
                "Neither vtgate's HTTP pages nor the servers' performance_schema gave this.",
                "vtgate reports lag only for replicas.",
                "vtgate does not give the throttler's metrics.",
                Optional.of("vtgate does not tell whom the throttler refuses."));
    }
}
