package org.shardscope.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import vtctldata.Vtctldata.ApplyVSchemaRequest;
import vtctldata.Vtctldata.ApplyVSchemaResponse;
import vtctldata.Vtctldata.BackupRequest;
import vtctldata.Vtctldata.ExecuteFetchAsDBARequest;
import vtctldata.Vtctldata.GetKeyspacesRequest;
import vtctlservice.VtctldGrpc;

class ReadOnlyTest {
    private final List<ApplyVSchemaRequest> received = new CopyOnWriteArrayList<>();
    private Server server;
    private ClusterClient client;

    @BeforeEach
    void start() throws IOException {
        server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), InsecureServerCredentials.create())
                .addService(new VtctldGrpc.VtctldImplBase() {
                    @Override
                    public void applyVSchema(ApplyVSchemaRequest request, StreamObserver<ApplyVSchemaResponse> reply) {
                        received.add(request);
                        reply.onNext(ApplyVSchemaResponse.getDefaultInstance());
                        reply.onCompleted();
                    }
                })
                .build()
                .start();
        Endpoint vtctld = new Endpoint("127.0.0.1", server.getPort(), "", "");
        client = new ClusterClient(ClusterAddress.vitess(vtctld).withVtctld(vtctld));
        client.setReadOnly(true);
    }

    @AfterEach
    void stop() {
        client.close();
        server.shutdownNow();
    }

    private void apply(boolean dryRun) throws ClusterException {
        client.vtctld()
                .call(stub -> stub.applyVSchema(
                        ApplyVSchemaRequest.newBuilder().setDryRun(dryRun).build()));
    }

    @Test
    void aChangeReachesTheServerOnlyOnceItIsAllowed() throws Exception {
        assertThatThrownBy(() -> apply(false))
                .hasMessage("This connection is read-only, so ApplyVSchema was not sent.");
        apply(true);
        client.setReadOnly(false);
        apply(false);
        assertThat(received).extracting(ApplyVSchemaRequest::getDryRun).containsExactly(true, false);
    }

    @Test
    void streamsRawSqlAndActingPagesAreHeldBackToo() {
        assertThatThrownBy(() -> client.vtctld()
                        .call(stub ->
                                stub.backup(BackupRequest.getDefaultInstance()).hasNext()))
                .isInstanceOf(ReadOnlyException.class);
        assertThatThrownBy(() -> client.vtctld()
                        .call(stub -> stub.executeFetchAsDBA(ExecuteFetchAsDBARequest.getDefaultInstance())))
                .isInstanceOf(ReadOnlyException.class);
        Tablet tablet = new Tablet("zone1-0000000100", TabletType.PRIMARY, Optional.empty());
        for (String page : List.of("/livequeryz/terminate?connID=1", "/throttler/throttle-app?app=a")) {
            assertThatThrownBy(() -> client.http().get(tablet, page, Duration.ofSeconds(1)))
                    .isInstanceOf(ReadOnlyException.class);
        }
    }

    @Test
    void aReadIsSent() {
        assertThatThrownBy(
                        () -> client.vtctld().call(stub -> stub.getKeyspaces(GetKeyspacesRequest.getDefaultInstance())))
                .isInstanceOfSatisfying(
                        VtctldException.class, e -> assertThat(e.code()).isEqualTo(Status.Code.UNIMPLEMENTED));
    }
}
