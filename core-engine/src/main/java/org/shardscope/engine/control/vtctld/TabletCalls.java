package org.shardscope.engine.control.vtctld;

import io.vitess.proto.Topodata;
import java.lang.System.Logger.Level;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.message.StatusMessages;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.value.SqlError;
import vtctldata.Vtctldata.ChangeTabletTypeRequest;
import vtctldata.Vtctldata.ChangeTabletTypeResponse;
import vtctldata.Vtctldata.DeleteTabletsRequest;
import vtctldata.Vtctldata.DeleteTabletsResponse;
import vtctldata.Vtctldata.GetFullStatusRequest;
import vtctldata.Vtctldata.GetFullStatusResponse;
import vtctldata.Vtctldata.ShardReplicationPositionsRequest;
import vtctldata.Vtctldata.ShardReplicationPositionsResponse;
import vtctldata.Vtctldata.StartReplicationRequest;
import vtctldata.Vtctldata.StartReplicationResponse;
import vtctldata.Vtctldata.StopReplicationRequest;
import vtctldata.Vtctldata.StopReplicationResponse;
import vtctlservice.VtctldGrpc;

/** vtctld's calls about single tablets and their replication. */
public record TabletCalls(LocalTopology topology) {
    public void register(VtctldCalls calls) {
        calls.unary(VtctldGrpc.getChangeTabletTypeMethod(), this::changeType);
        calls.unary(VtctldGrpc.getDeleteTabletsMethod(), this::delete);
        calls.unary(VtctldGrpc.getStartReplicationMethod(), this::start);
        calls.unary(VtctldGrpc.getStopReplicationMethod(), this::stop);
        calls.unary(VtctldGrpc.getGetFullStatusMethod(), this::status);
        calls.unary(VtctldGrpc.getShardReplicationPositionsMethod(), this::positions);
    }

    private ChangeTabletTypeResponse changeType(ChangeTabletTypeRequest request) {
        LocalTablet tablet = topology.tablet(request.getTabletAlias());
        ReplicaSet shard = topology.shardOf(tablet);
        TabletType type = TabletType.parse(request.getDbType().name())
                .orElseThrow(() -> new IllegalArgumentException("db_type names no tablet type"));
        Topodata.Tablet before = TopologyMessages.tablet(shard, tablet);
        shard.membership().checkType(tablet, type);
        if (!request.getDryRun()) {
            shard.membership().setType(tablet, type);
        }
        return ChangeTabletTypeResponse.newBuilder()
                .setBeforeTablet(before)
                .setAfterTablet(before.toBuilder().setType(request.getDbType()))
                .setWasDryRun(request.getDryRun())
                .build();
    }

    private DeleteTabletsResponse delete(DeleteTabletsRequest request) {
        request.getTabletAliasesList().stream()
                .map(topology::tablet)
                .distinct()
                .toList()
                .forEach(topology.provisioning()::removeTablet);
        return DeleteTabletsResponse.getDefaultInstance();
    }

    private StartReplicationResponse start(StartReplicationRequest request) {
        LocalTablet tablet = topology.tablet(request.getTabletAlias());
        topology.shardOf(tablet).membership().startReplication(tablet);
        return StartReplicationResponse.getDefaultInstance();
    }

    private StopReplicationResponse stop(StopReplicationRequest request) {
        LocalTablet tablet = topology.tablet(request.getTabletAlias());
        topology.shardOf(tablet).membership().stopReplication(tablet);
        return StopReplicationResponse.getDefaultInstance();
    }

    private GetFullStatusResponse status(GetFullStatusRequest request) {
        LocalTablet tablet = topology.tablet(request.getTabletAlias());
        return GetFullStatusResponse.newBuilder()
                .setStatus(new StatusMessages(tablet).full())
                .build();
    }

    /** As in Vitess, a tablet that does not answer has no status. */
    private ShardReplicationPositionsResponse positions(ShardReplicationPositionsRequest request) {
        ReplicaSet shard = topology.shard(new ShardId(request.getKeyspace(), request.getShard()));
        ShardReplicationPositionsResponse.Builder response = ShardReplicationPositionsResponse.newBuilder();
        for (LocalTablet tablet : shard.tablets()) {
            String alias = tablet.spec().alias().toString();
            response.putTabletMap(alias, TopologyMessages.tablet(shard, tablet));
            try {
                response.putReplicationStatuses(alias, new StatusMessages(tablet).replication());
            } catch (SqlError e) {
                System.getLogger(TabletCalls.class.getName()).log(Level.DEBUG, alias + " has no position", e);
            }
        }
        return response.build();
    }
}
