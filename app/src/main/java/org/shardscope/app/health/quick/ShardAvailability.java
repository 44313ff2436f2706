package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.Severity;
import org.shardscope.app.ui.Destination;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.admin.replication.ServerStatus.Replication;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.topology.TabletType;

/** A shard needs a primary that takes writes, and a replica that could take its place. Lag is the Monitor's to judge. */
public final class ShardAvailability extends HealthCheck {
    public ShardAvailability() {
        super("shard", "Primaries and replicas", Applies.TO_CLUSTERS);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        boolean allSeen = facts.topology().unreadCells().isEmpty();
        facts.statuses(outcome).forEach(shard -> judge(shard, allSeen ? facts.onVitess(WARNING) : NOTE, outcome));
    }

    void judge(ShardStatus shard, Severity ifAlone, CheckOutcome outcome) {
        String id = shard.shard().id();
        String keyspace = shard.shard().keyspace();
        shard.primary()
                .map(ShardAvailability::ofPrimary)
                .orElse(Optional.of("It has no primary."))
                .ifPresent(problem -> outcome.found(CRITICAL, id, problem)
                        .causing("Writes to this shard fail.")
                        .shownBy(shard.primary().map(TabletStatus::failure).orElse(""))
                        .fixedBy(topology("Bring the primary back, or promote a replica.", keyspace)));
        List<TabletStatus> followers = shard.tablets().stream()
                .filter(status -> !status.tablet().isLearner()
                        && Set.of(TabletType.REPLICA, TabletType.RDONLY)
                                .contains(status.tablet().type()))
                .toList();
        List<TabletStatus> replicas = followers.stream()
                .filter(status -> status.tablet().type() == TabletType.REPLICA)
                .toList();
        if (replicas.stream().noneMatch(replica -> ofReplica(replica).isEmpty())) {
            boolean backingUp = shard.shard().tablets().stream().anyMatch(tablet -> tablet.type() == TabletType.BACKUP);
            outcome.found(
                            backingUp ? NOTE : replicas.isEmpty() ? ifAlone : WARNING,
                            id + " replicas",
                            replicas.isEmpty() && !backingUp ? "It has no replica." : "It has no healthy replica.")
                    .causing("If the primary fails, nothing that is current can take its place.")
                    .shownBy(replicas.stream()
                            .map(replica -> replica.tablet().alias() + ": "
                                    + ofReplica(replica).orElseThrow() + " " + error(replica))
                            .toList())
                    .fixedBy(topology(
                            backingUp
                                    ? "Wait for the backup to end."
                                    : "Start a replica's replication, or add a replica.",
                            keyspace));
            followers = followers.stream()
                    .filter(status -> !replicas.contains(status))
                    .toList();
        }
        for (TabletStatus follower : followers) {
            boolean byHand = follower.server()
                    .filter(server -> server.replication() == Replication.STOPPED)
                    .isPresent();
            ofReplica(follower)
                    .ifPresent(problem -> outcome.found(
                                    byHand ? NOTE : WARNING, follower.tablet().alias(), problem)
                            .causing("It falls behind " + id
                                    + ", and needs a restore once the binary logs that it lacks are purged.")
                            .shownBy(error(follower))
                            .fixedBy(topology("Start its replication, or restore it from a backup.", keyspace)));
        }
    }

    private static Optional<String> ofPrimary(TabletStatus primary) {
        return primary.server()
                .map(server -> server.diskStalled() ? "has a stalled disk" : server.readOnly() ? "is read-only" : "")
                .or(() -> Optional.of("does not answer"))
                .filter(problem -> !problem.isEmpty())
                .map(problem -> "Its primary " + primary.tablet().alias() + " " + problem + ".");
    }

    private static Optional<String> ofReplica(TabletStatus replica) {
        return replica.server().isEmpty()
                ? Optional.of("It does not answer.")
                : switch (replica.server().get().replication()) {
                    case RUNNING -> Optional.empty();
                    case NONE -> Optional.of("It has no source.");
                    case STOPPED -> Optional.of("Its replication is stopped.");
                    case FAILED -> Optional.of("Its replication has failed.");
                    case CONNECTING -> Optional.of("It cannot connect to its source.");
                    case UNKNOWN -> Optional.of("Its replication is in no known state.");
                };
    }

    private static String error(TabletStatus replica) {
        return replica.server().map(ServerStatus::replicationError).orElse(replica.failure());
    }

    private static Fix topology(String advice, String keyspace) {
        return new Fix.Visit(advice, Destination.TOPOLOGY, "", keyspace);
    }
}
