package org.shardscope.engine.tablet.replicaset;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletServerStatus;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.value.SqlError;

/** Watches a shard: replaces or restarts a primary that fails, and brings replicas back. */
final class Supervisor {
    static final Duration INTERVAL = Duration.ofMillis(50);

    private static final System.Logger LOG = System.getLogger(Supervisor.class.getName());
    /** Patience is counted in rounds, so that time in which this process did not run counts for nothing. */
    private static final int FROZEN_ROUNDS = 20;
    /** A server that runs but does not answer may only be short of processor time. */
    private static final int SILENT_ROUNDS = 300;

    private static final int ROUNDS_BETWEEN_CHECKS = 10;
    /** A rebuild pauses the primary, so a fault that keeps returning must not cause one after another. */
    private static final int ROUNDS_BETWEEN_REBUILDS = 40;

    private static final int UNACKNOWLEDGED_CHECKS = 10;

    private final ReplicaSet shard;
    private final Roles roles;
    private final Map<LocalTablet, Long> nextRebuild = new HashMap<>();
    private long round;
    private int frozen;
    private int silent;
    private int unacknowledged;

    Supervisor(ReplicaSet shard, Roles roles) {
        this.shard = shard;
        this.roles = roles;
    }

    /** One round, under the shard's lock. */
    void watch() {
        round++;
        for (LocalTablet replica : shard.replicas()) {
            if (!replica.server().isAlive() && replica.keeper().isClaimed()) {
                replica.withdraw();
            }
        }
        watchPrimary(shard.primary());
        RuntimeException failure = null;
        for (LocalTablet replica : shard.replicas()) {
            try {
                if (roles.isLed() && frozen == 0 && replica.server().isAlive()) {
                    mend(replica);
                }
            } catch (SqlError | EngineException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void watchPrimary(LocalTablet primary) {
        MysqlServer process = roles.leader().orElse(null);
        if (process == null) {
            if (!primary.server().isAlive()) {
                primary.withdraw();
            } else if (primary.isReachable()) {
                roles.lead();
            }
            return;
        }
        frozen = process.isFrozen() ? frozen + 1 : 0;
        silent = primary.answers() ? 0 : silent + 1;
        if (!process.isAlive()) {
            failOver("has ended");
        } else if ((frozen >= FROZEN_ROUNDS || silent >= SILENT_ROUNDS) && enoughVotersAnswer()) {
            failOver("does not answer");
        } else if (round % ROUNDS_BETWEEN_CHECKS == 0 && frozen == 0) {
            unacknowledged = waitsInVain(primary) ? unacknowledged + 1 : 0;
            if (unacknowledged >= UNACKNOWLEDGED_CHECKS) {
                failOver("waits for an acknowledgement that will never come");
            }
        }
    }

    /**
     * A replica that reconnects does not acknowledge what it already has. And one that must be rebuilt cannot be while
     * commits wait for it. Either way only a new primary process ends the wait without giving up on it.
     */
    private boolean waitsInVain(LocalTablet primary) {
        Quorum quorum = shard.quorum();
        return quorum.isSemiSync()
                && primary.heartbeat().isStuck()
                && TabletServerStatus.of(primary).number("rpl_semi_sync_source_wait_sessions") > 0
                && quorum.voters().stream()
                                .filter(this::hasNothingToAcknowledge)
                                .count()
                        >= quorum.acknowledgements();
    }

    private boolean hasNothingToAcknowledge(LocalTablet voter) {
        return voter.isReachable()
                && (roles.condemnation(voter).isPresent()
                        || (roles.follower(voter).isPresent()
                                && voter.control()
                                        .ask(shard.replication()::status)
                                        .awaitsEvents()));
    }

    private boolean enoughVotersAnswer() {
        Quorum quorum = shard.quorum();
        return quorum.isSemiSync()
                && quorum.voters().stream()
                                .filter(voter -> roles.isSound(voter) && voter.isReachable() && voter.answers())
                                .count()
                        >= quorum.witnesses();
    }

    private void failOver(String symptom) {
        LOG.log(
                Level.WARNING,
                "%s, the primary of %s, %s".formatted(shard.primary().spec().alias(), shard.id(), symptom));
        frozen = 0;
        silent = 0;
        unacknowledged = 0;
        shard.reparenting().afterFailure();
    }

    private void mend(LocalTablet replica) {
        Optional<Roles.Follower> follower = roles.follower(replica);
        boolean checks = round % ROUNDS_BETWEEN_CHECKS == 0;
        if ((follower.isPresent() && !checks) || !replica.isReachable()) {
            return;
        }
        if (follower.isEmpty() && roles.condemnation(replica).isEmpty()) {
            roles.join(replica);
        } else if (roles.condemnation(replica).isEmpty()) {
            follower.flatMap(following -> following.check().damage()).ifPresent(why -> roles.condemn(replica, why));
        }
        if (roles.condemnation(replica).isPresent() && mayRebuild(replica)) {
            nextRebuild.put(replica, round + ROUNDS_BETWEEN_REBUILDS);
            roles.rebuild(replica);
        }
    }

    private boolean mayRebuild(LocalTablet replica) {
        // A copy would only wait behind commits that are stuck.
        return round >= nextRebuild.getOrDefault(replica, 0L)
                && !shard.primary().heartbeat().isStuck();
    }
}
