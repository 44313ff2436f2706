package org.shardscope.engine.control.faults;

import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import io.vitess.proto.Topodata;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.tablet.TabletAlias;
import vtctldata.Vtctldata.GetSrvKeyspacesRequest;
import vtctldata.Vtctldata.PlannedReparentShardRequest;
import vtctldata.Vtctldata.PlannedReparentShardResponse;
import vtctldata.Vtctldata.ShardReplicationPositionsRequest;
import vtctlservice.VtctldGrpc;

/** A client of a cluster's vtctld. */
final class Vtctld implements AutoCloseable {
    private final ManagedChannel channel;
    private final VtctldGrpc.VtctldBlockingStub stub;

    Vtctld(Endpoints.Login login) {
        channel = ManagedChannelBuilder.forAddress(login.host(), login.port())
                .usePlaintext()
                .build();
        Metadata account = new Metadata();
        account.put(Metadata.Key.of("username", Metadata.ASCII_STRING_MARSHALLER), login.user());
        account.put(Metadata.Key.of("password", Metadata.ASCII_STRING_MARSHALLER), login.password());
        stub = VtctldGrpc.newBlockingStub(channel).withInterceptors(MetadataUtils.newAttachHeadersInterceptor(account));
    }

    VtctldGrpc.VtctldBlockingStub call() {
        return stub.withDeadlineAfter(3, TimeUnit.MINUTES);
    }

    PlannedReparentShardResponse plannedReparent(String shard) {
        return call().plannedReparentShard(PlannedReparentShardRequest.newBuilder()
                .setKeyspace(Bank.KEYSPACE)
                .setShard(shard)
                .build());
    }

    List<String> servingShards() {
        return call()
                .getSrvKeyspaces(GetSrvKeyspacesRequest.newBuilder()
                        .setKeyspace(Bank.KEYSPACE)
                        .build())
                .getSrvKeyspacesOrThrow(TabletAlias.CELL)
                .getPartitions(0)
                .getShardReferencesList()
                .stream()
                .map(Topodata.ShardReference::getName)
                .toList();
    }

    /** Whether both of the shard's replicas receive and apply. */
    boolean isInGoodHealth(String shard) {
        int running = 3;
        return call()
                        .shardReplicationPositions(ShardReplicationPositionsRequest.newBuilder()
                                .setKeyspace(Bank.KEYSPACE)
                                .setShard(shard)
                                .build())
                        .getReplicationStatusesMap()
                        .values()
                        .stream()
                        .filter(status -> status.getIoState() == running && status.getSqlState() == running)
                        .count()
                == 2;
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
