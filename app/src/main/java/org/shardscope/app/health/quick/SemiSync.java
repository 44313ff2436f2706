package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.time.Duration;
import java.util.List;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.ServerSet;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Words;

/** A primary that waits for acknowledgements needs enough replicas that give them. */
public final class SemiSync extends ServerSetCheck {
    /** Vitess's way to say never is far above this. */
    private static final long ENDLESS_MILLIS = Duration.ofHours(1).toMillis();

    public SemiSync() {
        super("semi-sync", "Semi-sync");
    }

    @Override
    void judge(List<ServerSet> sets, CheckOutcome outcome) {
        for (ServerSet set : sets) {
            set.primary()
                    .filter(primary -> primary.isOn("rpl_semi_sync_source_enabled"))
                    .ifPresent(primary -> {
                        long wanted = Math.max(1, primary.number("rpl_semi_sync_source_wait_for_replica_count"));
                        long connected = primary.number("rpl_semi_sync_source_clients");
                        String timeout = primary.value("rpl_semi_sync_source_timeout");
                        boolean hangs = primary.isOn("rpl_semi_sync_source_status")
                                && Double.parseDouble(timeout) > ENDLESS_MILLIS;
                        if (connected < wanted) {
                            String advice = "Start replication on a replica that has semi-sync on, or add one.";
                            outcome.found(
                                            hangs ? CRITICAL : WARNING,
                                            set.name(),
                                            "Its primary waits for %s to acknowledge each commit, and has %d."
                                                    .formatted(Words.count(wanted, "replica"), connected))
                                    .causing(
                                            hangs
                                                    ? "Every commit hangs."
                                                    : "After the timeout, commits go ahead unacknowledged, and a failover can lose them.")
                                    .shownBy(byValue(
                                            set.replicas().stream(),
                                            replica -> "Semi-sync "
                                                    + (replica.isOn("rpl_semi_sync_replica_enabled")
                                                            ? "enabled"
                                                            : "disabled")))
                                    .fixedBy(
                                            set.keyspace().isEmpty()
                                                    ? new Fix.Manual(advice)
                                                    : new Fix.Visit(advice, Destination.TOPOLOGY, "", set.keyspace()));
                        }
                    });
        }
    }
}
