package org.shardscope.engine.control.workflow;

import java.util.List;
import java.util.Set;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.TopologyChange;
import org.shardscope.engine.control.workflow.copy.PrimaryConnections;
import org.shardscope.engine.control.workflow.copy.TableCopy;
import org.shardscope.engine.sql.TableName;

/** The steps in which one kind of workflow differs from the others. Each can be repeated after a crash. */
sealed interface WorkflowProcedure permits Reshard, MoveTables, LookupBackfill {
    /** Shards between which rows travel, apart from all others. Each lane has a flow of its own. */
    record Lane(List<ShardId> from, List<ShardId> to) {
        Lane reversed() {
            return new Lane(to, from);
        }
    }

    static WorkflowProcedure of(LocalTopology topology, Blueprint blueprint) {
        return switch (blueprint.kind()) {
            case RESHARD -> new Reshard(topology, blueprint);
            case MOVE_TABLES -> new MoveTables(topology, blueprint);
            case LOOKUP -> new LookupBackfill(topology, blueprint);
        };
    }

    Set<TableName> claims();

    /** From source to target. */
    List<Lane> lanes();

    /** Makes the shards, tables and rules that the copy needs. */
    void prepare(PrimaryConnections links);

    List<TableCopy> copies(PrimaryConnections links, Lane lane);

    /** Sends these kinds of traffic to the target, and the others to the source. */
    void route(TopologyChange change, Set<TabletType> switched);

    /** Fails if someone else has sent the writes elsewhere. */
    void requireWritesOn(Blueprint.Side side);

    /** Runs before writes go to the target: once while clients still write, and again while they are held. */
    default void beforeWritesSwitch(PrimaryConnections links, boolean held) {}

    /** Removes the side that has no traffic. */
    void end(PrimaryConnections links, boolean completed, EndOptions ending);
}
