package org.shardscope.engine.control.vtctld;

import io.vitess.proto.Topodata;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.Reparents;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import vtctldata.Vtctldata.EmergencyReparentShardRequest;
import vtctldata.Vtctldata.EmergencyReparentShardResponse;
import vtctldata.Vtctldata.PlannedReparentShardRequest;
import vtctldata.Vtctldata.PlannedReparentShardResponse;
import vtctlservice.VtctldGrpc;
import vttime.Vttime;

/** vtctld's calls that change a shard's primary. */
public record ReparentCalls(LocalTopology topology, Reparents reparents) {
    public void register(VtctldCalls calls) {
        calls.unary(VtctldGrpc.getPlannedReparentShardMethod(), this::planned);
        calls.unary(VtctldGrpc.getEmergencyReparentShardMethod(), this::emergency);
    }

    private PlannedReparentShardResponse planned(PlannedReparentShardRequest request) {
        ReplicaSet shard = shard(request.getKeyspace(), request.getShard(), request.getExpectedPrimary());
        PlannedReparentShardResponse.Builder response = PlannedReparentShardResponse.newBuilder()
                .setKeyspace(request.getKeyspace())
                .setShard(request.getShard());
        Consumer<String> events = text -> response.addEvents(TopologyMessages.event(text));
        if (request.hasNewPrimary() && request.getNewPrimary().equals(request.getAvoidPrimary())) {
            throw new IllegalArgumentException("new_primary and avoid_primary name the same tablet");
        }
        LocalTablet primary = shard.primary();
        Topodata.TabletAlias present = TopologyMessages.alias(primary);
        boolean stays = request.hasNewPrimary()
                ? request.getNewPrimary().equals(present)
                : request.hasAvoidPrimary() && !request.getAvoidPrimary().equals(present);
        if (stays) {
            events.accept(primary.spec().alias() + " stays the primary");
        } else {
            primary = reparents.planned(
                    shard, choice(request.getNewPrimary(), List.of(), request.getWaitReplicasTimeout()), events);
        }
        return response.setPromotedPrimary(TopologyMessages.alias(primary)).build();
    }

    private EmergencyReparentShardResponse emergency(EmergencyReparentShardRequest request) {
        ReplicaSet shard = shard(request.getKeyspace(), request.getShard(), request.getExpectedPrimary());
        EmergencyReparentShardResponse.Builder response = EmergencyReparentShardResponse.newBuilder()
                .setKeyspace(request.getKeyspace())
                .setShard(request.getShard());
        LocalTablet promoted = reparents.emergency(
                shard,
                choice(request.getNewPrimary(), request.getIgnoreReplicasList(), request.getWaitReplicasTimeout()),
                text -> response.addEvents(TopologyMessages.event(text)));
        return response.setPromotedPrimary(TopologyMessages.alias(promoted)).build();
    }

    private ReplicaSet shard(String keyspace, String name, Topodata.TabletAlias expectedPrimary) {
        ReplicaSet shard = topology.shard(new ShardId(keyspace, name));
        if (isGiven(expectedPrimary) && !expectedPrimary.equals(TopologyMessages.alias(shard.primary()))) {
            throw new EngineException("The primary of %s is now %s, not the expected one."
                    .formatted(shard.id(), shard.primary().spec().alias()));
        }
        return shard;
    }

    private Reparents.Choice choice(
            Topodata.TabletAlias wanted, List<Topodata.TabletAlias> ignored, Vttime.Duration wait) {
        Predicate<LocalTablet> allowed = isGiven(wanted)
                ? topology.tablet(wanted)::equals
                : tablet -> !ignored.contains(TopologyMessages.alias(tablet));
        Duration limit = Duration.ofSeconds(wait.getSeconds(), wait.getNanos());
        return new Reparents.Choice(allowed, limit.isPositive() ? limit : Reparents.Choice.ANY.catchUpLimit());
    }

    private static boolean isGiven(Topodata.TabletAlias alias) {
        return !alias.equals(Topodata.TabletAlias.getDefaultInstance());
    }
}
