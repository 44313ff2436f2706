package org.shardscope.engine.tablet.replicaset;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replication.ReplicaStatus;
import org.shardscope.engine.tablet.replication.Replication;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** What a shard's replicas hold at one moment, and which of them could take over without losing a commit. */
final class Election {
    /**
     * @param reach all that the replica can come to hold without a primary
     * @param mayHaveAcknowledged at least all that it has acknowledged
     */
    record Candidate(
            LocalTablet tablet, GtidSet reach, GtidSet applied, GtidSet mayHaveAcknowledged, boolean eligible) {}

    private final Quorum quorum;
    private final List<Candidate> candidates = new ArrayList<>();

    /** With {@code stopReceiving} the candidates are final, and the replicas must then be given their roles again. */
    Election(ReplicaSet shard, Roles roles, boolean stopReceiving) {
        quorum = shard.quorum();
        Replication replication = shard.replication();
        for (LocalTablet replica : shard.replicas()) {
            Roles.Follower follower = roles.follower(replica).orElse(null);
            if (follower == null || !replica.isReachable()) {
                continue;
            }
            try {
                ReplicaStatus status = replica.control()
                        .ask(server -> stopReceiving ? stop(replication, server) : replication.status(server));
                GtidSet applied = GtidSet.parse(status.applied());
                // MariaDB drops the relay log when it starts with both threads stopped.
                boolean keepsRelayLog = status.isApplying() || status.isReceiving();
                candidates.add(new Candidate(
                        replica,
                        keepsRelayLog ? status.received() : applied,
                        applied,
                        status.received().plus(follower.owed()),
                        roles.isSound(replica)
                                && !status.applierFailed()
                                && replica.spec().type() == TabletType.REPLICA));
            } catch (SqlError e) {
                System.getLogger(Election.class.getName())
                        .log(Level.INFO, replica.spec().alias() + " has no say: " + e.getMessage());
            }
        }
    }

    private static ReplicaStatus stop(Replication replication, ServerConnection replica) {
        ReplicaStatus before = replication.status(replica);
        if (before.isReceiving()) {
            if (!before.applierFailed()) {
                replication.thread(replica, "START", "SQL_THREAD");
            }
            replication.thread(replica, "STOP", "IO_THREAD");
        }
        return replication.status(replica);
    }

    /** The most advanced of the allowed replicas. Of equals, the one with the least left to apply. */
    Optional<Candidate> best(Predicate<LocalTablet> allowed) {
        return candidates.stream()
                .filter(candidate -> candidate.eligible() && allowed.test(candidate.tablet()))
                .max(Comparator.comparingLong(
                                (Candidate candidate) -> candidate.reach().size())
                        .thenComparingLong(candidate -> candidate.applied().size()));
    }

    /** Whether the candidate is sure to have every commit that a client was told of. */
    boolean isSafe(Candidate candidate) {
        return quorum.isSemiSync()
                && candidates.stream()
                                .filter(witness -> quorum.voters().contains(witness.tablet()))
                                .filter(witness -> candidate.reach().includes(witness.mayHaveAcknowledged()))
                                .count()
                        >= quorum.witnesses();
    }
}
