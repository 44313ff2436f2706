package org.shardscope.engine.tablet.replicaset;

import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.FileWork;
import org.shardscope.engine.tablet.Heartbeat;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replication.Replication;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.value.SqlError;

/**
 * Gives a shard's server processes their roles, and remembers which have them. All of it runs under the shard's lock.
 *
 * <p>Nothing here is stored. After a crash every process is new, and gets its role from the stored primary.
 */
final class Roles {
    private static final System.Logger LOG = System.getLogger(Roles.class.getName());

    /**
     * A process that follows the present primary.
     *
     * @param owed what the primary had when it began to. It drops its relay log then, so it may have acknowledged any
     *     of this and not have it.
     */
    record Follower(MysqlServer process, GtidSet owed, ReplicaCheck check) {}

    private final ReplicaSet shard;
    private final Replication replication;
    private final Account account;
    private final Map<LocalTablet, Follower> followers = new HashMap<>();
    /** Replicas that must be rebuilt before they can be promoted, and why. */
    private final Map<LocalTablet, String> unsound = new HashMap<>();

    private @Nullable MysqlServer leader;

    Roles(ReplicaSet shard, Replication replication, Account account) {
        this.shard = shard;
        this.replication = replication;
        this.account = account;
    }

    /** The primary's process, from when it takes writes until its role is taken from it. */
    Optional<MysqlServer> leader() {
        return Optional.ofNullable(leader);
    }

    boolean isLed() {
        return leader != null && leader.isAlive();
    }

    Optional<Follower> follower(LocalTablet replica) {
        return Optional.ofNullable(followers.get(replica))
                .filter(follower -> follower.process().isAlive());
    }

    boolean isSound(LocalTablet replica) {
        return follower(replica).isPresent() && !unsound.containsKey(replica);
    }

    void condemn(LocalTablet replica, String reason) {
        unsound.put(replica, reason);
    }

    Optional<String> condemnation(LocalTablet replica) {
        return Optional.ofNullable(unsound.get(replica));
    }

    /** Every process must get its role again. */
    void forgetAll() {
        leader = null;
        followers.clear();
    }

    void forget(LocalTablet replica) {
        followers.remove(replica);
    }

    /** For a replica that is gone, or has new files. */
    void forgetWholly(LocalTablet replica) {
        followers.remove(replica);
        unsound.remove(replica);
    }

    /** Makes the stored primary take writes, with those replicas that can follow at once. */
    void lead() {
        LocalTablet primary = shard.primary();
        MysqlServer process = primary.server();
        int acknowledgements = shard.quorum().acknowledgements();
        forgetAll();
        primary.control().run(server -> replication.lead(server, acknowledgements));
        primary.control().ask(Heartbeat::read).ifPresent(shard.heartbeats()::resumeFrom);
        shard.replicas().stream().filter(LocalTablet::isReachable).forEach(this::tryToJoin);
        List<LocalTablet> voters = shard.quorum().voters();
        if (voters.stream().filter(this::isSound).count() < acknowledgements) {
            // The first commit would wait for a replica, and no copy can be made while it does.
            voters.stream().filter(unsound::containsKey).forEach(this::rebuild);
        }
        // A replica that has just lost its vote may have acknowledged commits while the others joined.
        GtidSet all = GtidSet.parse(primary.control().ask(replication::position));
        followers.replaceAll((_, follower) -> new Follower(follower.process(), all, follower.check()));
        primary.control().run(server -> server.update("SET GLOBAL read_only = OFF"));
        primary.admit(process);
        primary.heartbeat().start();
        leader = process;
    }

    private void tryToJoin(LocalTablet replica) {
        try {
            join(replica);
        } catch (SqlError | EngineException e) {
            LOG.log(Level.INFO, replica.spec().alias() + " will join later: " + e.getMessage());
        }
    }

    /** Makes a replica follow the primary, or condemns it if it cannot. */
    void join(LocalTablet replica) {
        followers.remove(replica);
        MysqlServer process = replica.server();
        LocalTablet primary = shard.primary();
        replica.control().run(server -> replication.thread(server, "STOP", ""));
        if (unsound.containsKey(replica)) {
            return;
        }
        String position = replica.control().ask(replication::position);
        if (!replica.control().ask(replication::knowsItsPlace)) {
            refuse(replica, "it crashed in the middle of a transaction, or as the primary");
        } else if (!primary.control().ask(server -> replication.hasLogged(server, position))) {
            refuse(replica, "it has transactions that the primary does not");
        } else {
            GtidSet owed = GtidSet.parse(primary.control().ask(replication::position));
            boolean votes = shard.quorum().voters().contains(replica);
            replica.control()
                    .run(server -> replication.follow(server, primary.server().port(), account, votes));
            replica.admit(process);
            followers.put(
                    replica,
                    new Follower(
                            process,
                            owed.plus(GtidSet.parse(position)),
                            new ReplicaCheck(replication, primary, replica)));
        }
    }

    private void refuse(LocalTablet replica, String reason) {

        condemn(replica, reason);
        replica.withdraw();
    }

    /** Gives a replica a copy of the primary's files, on which it then restarts. The primary pauses for the copy. */
    void rebuild(LocalTablet replica) {
        LOG.log(Level.WARNING, "Rebuilding " + replica.spec().alias() + " from its primary: " + unsound.get(replica));
        MysqlServer source = shard.primary().server();
        replication.withoutCommits(
                source, () -> source.snapshot(replica.keeper().folder().newDraft()));
        adoptDraft(replica);
    }

    /** Restarts a tablet on the copy of some server's files that is in its folder. */
    void adoptDraft(LocalTablet tablet) {
        forget(tablet);
        tablet.fence();
        try {
            FileWork.perform(
                    "replace the files of " + tablet.spec().alias(),
                    () -> tablet.keeper().adoptDraft(replication.statementsForCopy()));
        } finally {
            tablet.withdraw();
        }
        forgetWholly(tablet);
    }
}
