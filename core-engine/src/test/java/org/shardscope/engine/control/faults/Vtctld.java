package org.shardscope.engine.control.faults;

import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.util.concurrent.TimeUnit;
import org.shardscope.engine.control.Endpoints;
import vtctldata.Vtctldata.PlannedReparentShardRequest;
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

    void plannedReparent(String shard) {
        var _ = call().plannedReparentShard(PlannedReparentShardRequest.newBuilder()
                .setKeyspace(Bank.KEYSPACE)
                .setShard(shard)
                .build());
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
