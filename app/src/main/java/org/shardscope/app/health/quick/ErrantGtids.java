package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.WARNING;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.ServerSet;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** A replica must have no transaction that its primary never had. */
public final class ErrantGtids extends HealthCheck {
    public ErrantGtids() {
        super("errant-gtids", "Errant GTIDs", Applies.EVERYWHERE);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        if (facts.client().capabilities().sharded()) {
            facts.statuses(outcome).forEach(shard -> judge(shard, outcome));
        } else {
            for (ServerSet set : facts.serverSets(outcome)) {
                Map<String, GtidSet> positions = new HashMap<>();
                set.servers().stream()
                        .filter(server -> server.values().containsKey("gtid_current_pos"))
                        .forEach(server ->
                                positions.put(server.name(), GtidSet.parse(server.value("gtid_current_pos"))));
                if (set.servers().stream().allMatch(server -> server.isOn("gtid_mode"))) {
                    facts.ask(WatchQuery.EXECUTED_GTIDS, outcome)
                            .forEach((route, rows) -> positions.put(
                                    route.place().name(),
                                    GtidSet.parse(rows.getFirst().getFirst())));
                }
                judge(set, positions, outcome);
            }
        }
    }

    void judge(ShardStatus shard, CheckOutcome outcome) {
        for (TabletStatus status : shard.tablets()) {
            Tablet tablet = status.tablet();
            if (!tablet.isLearner() && (tablet.type() == TabletType.REPLICA || tablet.type() == TabletType.RDONLY)) {
                report(
                        tablet.alias(),
                        status.errant(),
                        outcome,
                        new Fix.Visit(
                                "Restore it from a backup. Do not promote it.",
                                Destination.OPERATIONS,
                                "Backups",
                                shard.shard().keyspace()));
            }
        }
    }

    /** A plain replica may have other sources too, so only its own writes count. */
    void judge(ServerSet set, Map<String, GtidSet> positions, CheckOutcome outcome) {
        Optional<GtidSet> source = set.primary().map(primary -> positions.get(primary.name()));
        for (ServerSet.Member replica : set.replicas()) {
            Optional<GtidSet.Transactions> own = Optional.ofNullable(positions.get(replica.name()))
                    .flatMap(all -> source.flatMap(theirs -> all.beyond(theirs.plus(
                            all.withoutServer(replica.value("server_uuid"), replica.number("server_id"))))));
            report(
                    replica.name(),
                    own,
                    outcome,
                    new Fix.Manual("Rebuild it from a backup of its source. Do not promote it."));
        }
    }

    private static void report(String replica, Optional<GtidSet.Transactions> errant, CheckOutcome outcome, Fix fix) {
        if (errant.isEmpty()) {
            outcome.notChecked(replica, "Its GTIDs cannot be compared with its primary's.");
        } else if (!errant.get().isEmpty()) {
            outcome.found(
                            WARNING,
                            replica,
                            "It has %s that its primary never had."
                                    .formatted(Words.count(errant.get().count(), "transaction")))
                    .causing("Its rows may differ. If it is promoted, the other replicas apply those too, or stop.")
                    .shownBy(errant.get().gtids())
                    .fixedBy(fix);
        }
    }
}
