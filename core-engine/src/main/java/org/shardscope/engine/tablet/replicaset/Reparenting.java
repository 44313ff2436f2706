package org.shardscope.engine.tablet.replicaset;

import static java.util.Objects.requireNonNull;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.binlog.BinlogTail;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.FileWork;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replication.ReplicaStatus;
import org.shardscope.engine.tablet.replication.Replication;
import org.shardscope.engine.tablet.server.ServerControl;
import org.shardscope.engine.value.SqlError;

/**
 * Changes a shard's primary.
 *
 * <p>Storing the new primary is the step that decides. Before it the old primary has every commit, and after it the new
 * one has, so a crash at any point leaves a shard that starts rightly.
 */
public final class Reparenting {
    private static final System.Logger LOG = System.getLogger(Reparenting.class.getName());
    /** A replica has at most 16 MB of relay log to apply. */
    private static final Duration APPLY_LIMIT = Duration.ofSeconds(30);

    private static final int LONG_BACKLOG = 100;

    private final ReplicaSet shard;
    private final Roles roles;
    private final Replication replication;

    Reparenting(ReplicaSet shard, Roles roles) {
        this.shard = shard;
        this.roles = roles;
        replication = shard.replication();
    }

    /** Whether the primary can take part in {@link #handOver}. */
    public boolean primaryCooperates() {
        return shard.locked(() -> roles.isLed()
                && shard.primary().isReachable()
                && !shard.primary().heartbeat().isStuck());
    }

    /** The most advanced of the allowed replicas that could be promoted. */
    public LocalTablet candidate(Predicate<LocalTablet> allowed) {
        return shard.locked(
                () -> best(new Election(shard, roles, false), allowed).tablet());
    }

    /** Waits until a replica has applied all that the primary has now, or throws. */
    public void catchUp(LocalTablet replica, Duration limit) {
        GtidSet wanted = GtidSet.parse(shard.primary().control().ask(replication::position));
        if (!applies(replica, wanted, limit)) {
            throw new EngineException("%s did not catch up with its primary within %d ms. Is its replication running?"
                    .formatted(replica.spec().alias(), limit.toMillis()));
        }
    }

    /** Makes a replica the primary with the help of the present one, which stays if that fails. Nothing is lost. */
    public void handOver(LocalTablet successor, Duration limit) {
        shard.changing(() -> {
            LocalTablet old = shard.primary();
            if (!primaryCooperates() || !roles.isSound(successor)) {
                throw new EngineException("%s and %s must both be in good health for a planned reparent."
                        .formatted(old.spec().alias(), successor.spec().alias()));
            }
            try {
                if (!old.heartbeat().stop(limit)) {
                    throw new EngineException("The commits of " + shard.id() + " are waiting for a replica.");
                }
                old.control().run(server -> {
                    server.update("SET lock_wait_timeout = " + Math.max(1, limit.toSeconds()));
                    server.update("SET GLOBAL read_only = ON");
                });
                old.withdraw();
                catchUp(successor, limit);
                old.control().run(replication::prepareToFollow);
                shard.install(successor, false);
            } finally {
                roles.forgetAll();
                leadIfAlive();
            }
        });
    }

    /** What {@link #force} would lose now. */
    public PromotionLoss preview(Predicate<LocalTablet> allowed) {
        return shard.locked(() -> {
            Election election = new Election(shard, roles, false);
            return loss(election, best(election, allowed));
        });
    }

    /** Fences the primary and promotes the most advanced of the allowed replicas, if the loss is acceptable. */
    public PromotionLoss force(Predicate<LocalTablet> allowed, Predicate<PromotionLoss> acceptable) {
        AtomicReference<PromotionLoss> lost = new AtomicReference<>();
        shard.changing(() -> {
            requireAcceptable(preview(allowed), acceptable);
            withPrimaryFenced(() -> {
                Election election = new Election(shard, roles, true);
                Election.Candidate winner = best(election, allowed);
                PromotionLoss loss = loss(election, winner);
                requireAcceptable(loss, acceptable);
                promote(winner, loss.losesCommits());
                lost.set(loss);
            });
        });
        return requireNonNull(lost.get());
    }

    private static void requireAcceptable(PromotionLoss loss, Predicate<PromotionLoss> acceptable) {
        if (!acceptable.test(loss)) {
            throw new EngineException(loss.describe() + " Nothing was promoted. Ask again to accept that loss.");
        }
    }

    /** Promotes a replica if that is sure to lose nothing. Otherwise the primary restarts with all its data. */
    void afterFailure() {
        Runnable work = () -> withPrimaryFenced(() -> {
            if (shard.quorum().isSemiSync()) {
                Election election = new Election(shard, roles, true);
                election.best(_ -> true)
                        .filter(election::isSafe)
                        .ifPresentOrElse(
                                winner -> promote(winner, false),
                                () -> LOG.log(
                                        Level.WARNING,
                                        "No replica of " + shard.id() + " is sure to have every commit"));
            }
        });
        if (shard.quorum().isSemiSync()) {
            shard.changing(work);
        } else {
            work.run();
        }
    }

    /** The old primary is killed, and does not start again before the choice is made. */
    private void withPrimaryFenced(Runnable choice) {
        LocalTablet old = shard.primary();
        old.fence();
        old.server().kill();
        try {
            choice.run();
        } finally {
            roles.forgetAll();
            old.withdraw();
            leadIfAlive();
        }
    }

    private void leadIfAlive() {
        if (shard.primary().isReachable()) {
            roles.lead();
        }
    }

    private void promote(Election.Candidate winner, boolean losesCommits) {
        ServerControl server = winner.tablet().control();
        // A backlog goes much faster with one sync at its end than with two for each transaction.
        boolean hurries = winner.reach().size() - winner.applied().size() > LONG_BACKLOG;
        try {
            if (hurries) {
                server.run(replica -> Replication.syncEachCommit(replica, false));
            }
            if (!applies(winner.tablet(), winner.reach(), APPLY_LIMIT)) {
                throw new EngineException(winner.tablet().spec().alias() + " could not apply what it had received.");
            }
        } finally {
            if (hurries) {
                resumeSyncing(winner.tablet());
            }
        }
        shard.install(winner.tablet(), losesCommits);
        LOG.log(Level.WARNING, winner.tablet().spec().alias() + " is now the primary of " + shard.id());
    }

    private static void resumeSyncing(LocalTablet replica) {
        try {
            replica.control().run(server -> Replication.syncEachCommit(server, true));
        } catch (SqlError e) {
            // A new process has the usual settings.
            replica.server().kill();
            throw e;
        }
    }

    private boolean applies(LocalTablet replica, GtidSet wanted, Duration limit) {
        return Waiting.until(limit, () -> {
            ReplicaStatus status = replica.control().ask(replication::status);
            if (GtidSet.parse(status.applied()).includes(wanted)) {
                return true;
            }
            if (!status.isApplying()) {
                throw new EngineException(replica.spec().alias() + " is behind, and its replication is stopped.");
            }
            return false;
        });
    }

    private Election.Candidate best(Election election, Predicate<LocalTablet> allowed) {
        return election.best(allowed)
                .orElseThrow(
                        () -> new EngineException(
                                shard.id()
                                        + " has no such replica to promote. It must be of type REPLICA, be running, and follow the primary."));
    }

    private PromotionLoss loss(Election election, Election.Candidate candidate) {
        BinlogTail lost = new BinlogTail(candidate.reach());
        FileWork.perform(
                "read the primary's binary log",
                () -> lost.readAll(shard.primary().keeper().folder().data().resolve("binlog.index")));
        return new PromotionLoss(
                candidate.tablet().spec().alias(),
                election.isSafe(candidate),
                lost.transactions(),
                lost.tables(),
                lost.oldest());
    }
}
