package org.shardscope.engine.tablet.replicaset;

import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.support.Waiting;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.FileWork;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.replication.ReplicaStatus;
import org.shardscope.engine.tablet.replication.Replication;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerFolder;

/** Adds, removes, retypes, stops and starts a shard's replicas. */
public final class Membership {
    private static final Set<TabletType> REPLICA_TYPES =
            EnumSet.of(TabletType.REPLICA, TabletType.RDONLY, TabletType.SPARE, TabletType.DRAINED);
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(5);

    private final ReplicaSet shard;
    private final Roles roles;
    private final Replication replication;

    Membership(ReplicaSet shard, Roles roles) {
        this.shard = shard;
        this.roles = roles;
        replication = shard.replication();
    }

    /** Starts another replica from a copy of the primary's files. */
    public LocalTablet add(TabletSpec spec) {
        requireReplicaType(spec.type());
        ServerFolder folder = new ServerFolder(spec.folder());
        shard.exclusively(() -> {
            MysqlServer source = healthyPrimary().server();
            replication.withoutCommits(source, () -> source.snapshot(folder.newDraft()));
        });
        FileWork.perform("set up " + spec.alias(), () -> folder.adoptDraft(replication.statementsForCopy()));
        LocalTablet tablet = shard.startTablet(spec);
        try {
            rearrange(types -> types.put(tablet, spec.type()));
            return tablet;
        } finally {
            if (!shard.tablets().contains(tablet)) {
                tablet.close();
            }
        }
    }

    /** Stops a replica for good. Its folder stays. */
    public void remove(LocalTablet replica) {
        try {
            rearrange(types -> {
                requireReplica(replica);
                types.remove(replica);
            });
        } finally {
            if (!shard.tablets().contains(replica)) {
                replica.close();
                shard.exclusively(() -> roles.forgetWholly(replica));
            }
        }
    }

    /** Throws if {@link #setType} would refuse. */
    public void checkType(LocalTablet replica, TabletType type) {
        requireReplica(replica);
        requireReplicaType(type);
    }

    public void setType(LocalTablet replica, TabletType type) {
        rearrange(types -> {
            checkType(replica, type);
            types.put(replica, type);
        });
    }

    private void rearrange(Consumer<Map<LocalTablet, TabletType>> change) {
        shard.exclusively(() -> {
            Map<LocalTablet, TabletType> types = shard.roles();
            change.accept(types);
            Quorum before = shard.quorum();
            Quorum after = Quorum.of(types, replication.mostVoters());
            if (!after.equals(before)) {
                healthyPrimary();
                // A replica must not go on acknowledging once the others stop counting on it.
                before.voters().stream()
                        .filter(voter -> !after.voters().contains(voter))
                        .forEach(this::silence);
                roles.forgetAll();
            }
            shard.arrange(types);
            if (!after.equals(before)) {
                roles.lead();
            }
            types.keySet().stream()
                    .skip(1)
                    .filter(replica -> roles.isLed() && roles.follower(replica).isEmpty() && replica.isReachable())
                    .forEach(roles::join);
        });
    }

    private void silence(LocalTablet voter) {
        if (voter.isReachable()) {
            voter.control().run(server -> replication.thread(server, "STOP", ""));
        } else {
            voter.server().kill();
        }
    }

    /** Stops receiving, applies what has come, and stops applying. A restart or a new primary starts it again. */
    public void stopReplication(LocalTablet replica) {
        shard.exclusively(() -> {
            requireFollower(replica);
            replica.control().run(server -> replication.thread(server, "STOP", "IO_THREAD"));
        });
        Waiting.until(DRAIN_LIMIT, () -> {
            ReplicaStatus status = replica.control().ask(replication::status);
            return !status.isApplying() || GtidSet.parse(status.applied()).includes(status.received());
        });
        pause(replica);
    }

    /** Stops applying. The replica goes on receiving and acknowledging until its relay log is full. */
    public void pause(LocalTablet replica) {
        shard.exclusively(() -> {
            requireFollower(replica);
            replica.control().run(server -> replication.thread(server, "STOP", "SQL_THREAD"));
        });
    }

    public void startReplication(LocalTablet replica) {
        shard.exclusively(() -> {
            requireFollower(replica);
            if (replica.control().ask(replication::status).isReceiving()) {
                replica.control().run(server -> replication.thread(server, "START", "SQL_THREAD"));
            } else {
                roles.join(replica);
            }
        });
    }

    private LocalTablet healthyPrimary() {
        if (!roles.isLed() || !shard.primary().isReachable()) {
            throw new EngineException("The primary of " + shard.id() + " is down.");
        }
        return shard.primary();
    }

    private void requireFollower(LocalTablet replica) {
        requireReplica(replica);
        if (roles.follower(replica).isEmpty() || !replica.isReachable()) {
            throw new EngineException(replica.spec().alias() + " is down, or has not rejoined its shard yet.");
        }
    }

    private void requireReplica(LocalTablet tablet) {
        if (tablet.equals(shard.primary())) {
            throw new EngineException(tablet.spec().alias() + " is the primary of " + shard.id() + ". Reparent first.");
        }
    }

    private static void requireReplicaType(TabletType type) {
        if (!REPLICA_TYPES.contains(type)) {
            throw new EngineException("A replica's type is one of " + REPLICA_TYPES + ", not " + type
                    + ". Only a reparent makes a primary.");
        }
    }
}
