package org.shardscope.engine.control;

import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.Reparents;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replicaset.PromotionLoss;

/**
 * Faults to rehearse with, which Vitess has no call for. Tablets are named by alias, and a refusal is a
 * {@link ClusterException}. None is quick enough for the JavaFX thread but {@link #isFrozen}.
 */
public final class Drills {
    private final LocalTopology topology;
    private final Reparents reparents;

    Drills(LocalTopology topology, Reparents reparents) {
        this.topology = topology;
        this.reparents = reparents;
    }

    /** Ends the tablet's server as {@code kill -9} does. It is started again. */
    public void kill(String alias) {
        topology.tablet(alias).server().kill();
    }

    /** Stops the tablet's server until it is thawed, or until it is fenced because a replica takes over. */
    public void freeze(String alias) {
        topology.tablet(alias).server().freeze();
    }

    public void thaw(String alias) {
        topology.tablet(alias).server().thaw();
    }

    public boolean isFrozen(String alias) {
        return topology.tablet(alias).server().isFrozen();
    }

    /** Stops a replica from applying what it receives, so that its lag grows. */
    public void pauseReplica(String alias) {
        LocalTablet replica = topology.tablet(alias);
        topology.shardOf(replica).membership().pause(replica);
    }

    public void resumeReplica(String alias) {
        LocalTablet replica = topology.tablet(alias);
        topology.shardOf(replica).membership().startReplication(replica);
    }

    /**
     * What an emergency reparent would lose now. One that follows may lose exactly this, and is refused otherwise.
     *
     * @param alias of the replica to promote, or empty for the most advanced
     */
    public PromotionLoss promotionLoss(String keyspace, String shard, String alias) {
        Reparents.Choice any = Reparents.Choice.ANY;
        return reparents.loss(
                topology.shard(new ShardId(keyspace, shard)),
                alias.isEmpty() ? any : new Reparents.Choice(topology.tablet(alias)::equals, any.catchUpLimit()));
    }
}
