package org.shardscope.app.monitor.sampling;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Reason.Stall;
import org.shardscope.app.sqltext.ErrorTexts;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/**
 * What a replica's server says of its replication.
 *
 * @param lag in whole seconds
 * @param trouble empty while it replicates, and if it does not say
 */
record ReplicaHealth(Figure lag, Optional<Stall.Kind> trouble, String error) {
    private static final Pattern SECONDS = Pattern.compile("\\d+");

    /** vtgate writes this like JSON, but does not escape the error. */
    private static final Pattern GATEWAY_CELL = Pattern.compile(
            "(?s)\\{\"EventStreamRunning\":\"(\\w*)\",\"EventApplierRunning\":\"(\\w*)\",\"LastError\":\"(.*)\"}");

    /** The other roles stop replicating on purpose, and a learner has no server. */
    static boolean appliesTo(Tablet tablet) {
        return (tablet.type() == TabletType.REPLICA || tablet.type() == TabletType.RDONLY)
                && !TabletState.roleOf(tablet).equals(TabletState.LEARNER);
    }

    static ReplicaHealth of(ServerStatus server) {
        return switch (server.replication()) {
            case RUNNING, UNKNOWN ->
                running(server.lag()
                        .map(lag -> Figure.of((double) lag.toSeconds()))
                        .orElse(Figure.MISSING));
            case NONE -> stalled(Stall.Kind.NO_SOURCE, "");
            case CONNECTING -> stalled(Stall.Kind.CONNECTING, server.replicationError());
            case STOPPED -> stalled(Stall.Kind.STOPPED, "");
            case FAILED -> stalled(Stall.Kind.BROKEN, server.replicationError());
        };
    }

    /** From a row of {@code SHOW REPLICA STATUS}, in its newer or older words. */
    static ReplicaHealth ofServerRow(Map<String, String> row) {
        return ofThreads(
                row.getOrDefault("Replica_IO_Running", row.getOrDefault("Slave_IO_Running", "")),
                row.getOrDefault("Replica_SQL_Running", row.getOrDefault("Slave_SQL_Running", "")),
                row.getOrDefault("Last_SQL_Error", "") + " " + row.getOrDefault("Last_IO_Error", ""),
                row.getOrDefault("Seconds_Behind_Source", row.getOrDefault("Seconds_Behind_Master", "")));
    }

    /** From a row of {@code SHOW VITESS_REPLICATION_STATUS}. */
    static ReplicaHealth ofGatewayRow(Map<String, String> row) {
        Matcher health = GATEWAY_CELL.matcher(row.getOrDefault("ReplicationHealth", ""));
        String lag = row.getOrDefault("ReplicationLag", "");
        return health.matches()
                ? ofThreads(health.group(1), health.group(2), health.group(3), lag)
                : ofThreads("", "", "", lag);
    }

    private static ReplicaHealth ofThreads(String receiver, String applier, String error, String lag) {
        if (receiver.equals("No") || applier.equals("No")) {
            return stalled(error.isBlank() ? Stall.Kind.STOPPED : Stall.Kind.BROKEN, error);
        }
        if (receiver.equals("Connecting")) {
            return stalled(Stall.Kind.CONNECTING, error);
        }
        // vtgate gives -1 if it could not ask.
        return running(SECONDS.matcher(lag).matches() ? Figure.of(Double.parseDouble(lag)) : Figure.MISSING);
    }

    private static ReplicaHealth running(Figure lag) {
        return new ReplicaHealth(lag, Optional.empty(), "");
    }

    private static ReplicaHealth stalled(Stall.Kind kind, String error) {
        return new ReplicaHealth(Figure.of(Gap.STOPPED), Optional.of(kind), ErrorTexts.brief(error));
    }

    Optional<Reason> reason(String tablet) {
        return trouble.map(kind -> new Reason("", false, new Stall(tablet, kind, error)));
    }
}
