package org.shardscope.client.admin.replication;

import io.vitess.proto.Topodata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import logutil.Logutil;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.activity.TabletChannel;
import org.shardscope.client.sql.ServerCounters;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import vtctldata.Vtctldata.ChangeTabletTypeRequest;
import vtctldata.Vtctldata.EmergencyReparentShardRequest;
import vtctldata.Vtctldata.GetFullStatusRequest;
import vtctldata.Vtctldata.PlannedReparentShardRequest;
import vtctldata.Vtctldata.ReparentTabletRequest;
import vtctldata.Vtctldata.StartReplicationRequest;
import vtctldata.Vtctldata.StopReplicationRequest;

/** Reads tablets' status, and changes their roles and their replication. */
public final class Tablets {
    private static final Duration STATUS_DEADLINE = Duration.ofSeconds(5);
    private static final Duration WAIT_FOR_REPLICAS = Duration.ofSeconds(15);

    private final ClusterClient client;

    /**
     * The result of a reparent.
     *
     * @param steps what vtctld logged on the way
     */
    public record Promotion(String primary, List<String> steps) {}

    public Tablets(ClusterClient client) {
        this.client = client;
    }

    /** Asks the primary last: a replica that was asked later could be ahead of it, and look errant. */
    public ShardStatus status(Shard shard) throws ClusterException {
        List<Tablet> others = new ArrayList<>(shard.tablets());
        shard.primary().ifPresent(others::remove);
        Map<Tablet, TabletStatus> read = FanOut.ask(others, this::status).answers();
        Optional<TabletStatus> primary = shard.primary().map(this::status);
        Optional<ServerStatus> reference = primary.flatMap(TabletStatus::server);
        return new ShardStatus(
                shard,
                shard.tablets().stream()
                        .map(tablet -> primary.filter(status -> status.tablet().equals(tablet))
                                .orElseGet(() -> read.getOrDefault(tablet, TabletStatus.unread(tablet))
                                        .comparedWith(reference)))
                        .toList());
    }

    private TabletStatus status(Tablet tablet) {
        try {
            return tablet.isLearner()
                    ? new TabletStatus(
                            tablet,
                            Optional.empty(),
                            "",
                            Optional.empty(),
                            Optional.of(client.tablets().vars(tablet)))
                    : new TabletStatus(
                            tablet,
                            Optional.of(server(tablet, STATUS_DEADLINE)),
                            "",
                            Optional.empty(),
                            Optional.empty());
        } catch (ClusterException e) {
            String failure = Wire.innermost(String.valueOf(e.getMessage()));
            return new TabletStatus(tablet, Optional.empty(), failure, Optional.empty(), Optional.empty());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return TabletStatus.unread(tablet);
        }
    }

    /** On a connection from the tablet's pool, which does not count as a query. */
    public Optional<ServerCounters> counters(Tablet tablet) throws ClusterException {
        Map<String, Long> status = new HashMap<>();
        for (List<String> row :
                new TabletChannel(client, tablet.alias(), client.tablets().timeout()).read(ServerCounters.QUERY)) {
            status.put(row.get(0), Long.valueOf(row.get(1)));
        }
        return ServerCounters.of(status);
    }

    public ServerStatus server(Tablet tablet, Duration deadline) throws ClusterException {
        var request = GetFullStatusRequest.newBuilder()
                .setTabletAlias(Wire.alias(tablet.alias()))
                .build();
        return new ServerStatus(client.vtctld()
                .call(deadline, stub -> stub.getFullStatus(request))
                .getStatus());
    }

    public void changeType(Tablet tablet, TabletType type) throws ClusterException {
        var request = ChangeTabletTypeRequest.newBuilder()
                .setTabletAlias(Wire.alias(tablet.alias()))
                .setDbType(Topodata.TabletType.valueOf(type.name()))
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.changeTabletType(request));
    }

    public void startReplication(Tablet tablet) throws ClusterException {
        var request = StartReplicationRequest.newBuilder()
                .setTabletAlias(Wire.alias(tablet.alias()))
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.startReplication(request));
    }

    /** Gives a tablet its shard's primary as its source. An emergency reparent leaves the former primary with none. */
    public void followPrimary(Tablet tablet) throws ClusterException {
        var request = ReparentTabletRequest.newBuilder()
                .setTablet(Wire.alias(tablet.alias()))
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.reparentTablet(request));
        startReplication(tablet);
    }

    public void stopReplication(Tablet tablet) throws ClusterException {
        var request = StopReplicationRequest.newBuilder()
                .setTabletAlias(Wire.alias(tablet.alias()))
                .build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.stopReplication(request));
    }

    /**
     * Hands over from a live primary. Refused if the shard's primary is no longer the one that {@code shard} has.
     *
     * @param anyCell whether the successor may be in another cell than the primary
     */
    public Promotion plannedReparent(Shard shard, Tablet successor, boolean anyCell) throws ClusterException {
        var request = PlannedReparentShardRequest.newBuilder()
                .setKeyspace(shard.keyspace())
                .setShard(shard.name())
                .setNewPrimary(Wire.alias(successor.alias()))
                .setAllowCrossCellPromotion(anyCell)
                .setWaitReplicasTimeout(Wire.duration(WAIT_FOR_REPLICAS));
        shard.primary().ifPresent(primary -> request.setExpectedPrimary(Wire.alias(primary.alias())));
        var reply = client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.plannedReparentShard(request.build()));
        return promotion(reply.getPromotedPrimary(), reply.getEventsList());
    }

    /** Promotes without the primary's help. Refused, too, if another has taken the primary's place meanwhile. */
    public Promotion emergencyReparent(Shard shard, Tablet successor) throws ClusterException {
        var request = EmergencyReparentShardRequest.newBuilder()
                .setKeyspace(shard.keyspace())
                .setShard(shard.name())
                .setNewPrimary(Wire.alias(successor.alias()))
                .setWaitReplicasTimeout(Wire.duration(WAIT_FOR_REPLICAS));
        shard.primary().ifPresent(primary -> request.setExpectedPrimary(Wire.alias(primary.alias())));
        var reply = client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.emergencyReparentShard(request.build()));
        return promotion(reply.getPromotedPrimary(), reply.getEventsList());
    }

    private static Promotion promotion(Topodata.TabletAlias primary, List<Logutil.Event> events) {
        return new Promotion(
                Wire.alias(primary),
                events.stream().map(Logutil.Event::getValue).toList());
    }
}
