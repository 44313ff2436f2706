package org.shardscope.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.InsecureServerCredentials;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.vitess.proto.Topodata;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;
import vtctldata.Vtctldata;
import vtctlservice.VtctldGrpc;

class VtctldTopologyTest {
    private Server server;
    private volatile List<String> cells = List.of("zone1");
    private volatile boolean secondCellDown;

    /** A keyspace in mid-reshard: -40 overlaps the shard that still serves. */
    private final class Resharding extends VtctldGrpc.VtctldImplBase {
        @Override
        public void getCellInfoNames(
                Vtctldata.GetCellInfoNamesRequest request, StreamObserver<Vtctldata.GetCellInfoNamesResponse> reply) {
            reply.onNext(Vtctldata.GetCellInfoNamesResponse.newBuilder()
                    .addAllNames(cells)
                    .build());
            reply.onCompleted();
        }

        @Override
        public void getKeyspaces(
                Vtctldata.GetKeyspacesRequest request, StreamObserver<Vtctldata.GetKeyspacesResponse> reply) {
            reply.onNext(Vtctldata.GetKeyspacesResponse.newBuilder()
                    .addKeyspaces(Vtctldata.Keyspace.newBuilder().setName("suite"))
                    .build());
            reply.onCompleted();
        }

        @Override
        public void findAllShardsInKeyspace(
                Vtctldata.FindAllShardsInKeyspaceRequest request,
                StreamObserver<Vtctldata.FindAllShardsInKeyspaceResponse> reply) {
            reply.onNext(Vtctldata.FindAllShardsInKeyspaceResponse.newBuilder()
                    .putShards(
                            "-80",
                            Vtctldata.Shard.newBuilder()
                                    .setShard(Topodata.Shard.newBuilder()
                                            .setIsPrimaryServing(true)
                                            .setPrimaryAlias(successor().getAlias())
                                            .setPrimaryTermStartTime(successor().getPrimaryTermStartTime()))
                                    .build())
                    .putShards("-40", Vtctldata.Shard.getDefaultInstance())
                    .build());
            reply.onCompleted();
        }

        @Override
        public void getTablets(
                Vtctldata.GetTabletsRequest request, StreamObserver<Vtctldata.GetTabletsResponse> reply) {
            if (request.getCellsList().contains("zone2")) {
                if (secondCellDown) {
                    reply.onError(Status.UNKNOWN
                            .withDescription("GetTabletsByCell(zone2) failed")
                            .asException());
                } else {
                    reply.onNext(Vtctldata.GetTabletsResponse.newBuilder()
                            .addTablets(successor())
                            .build());
                    reply.onCompleted();
                }
                return;
            }
            reply.onNext(Vtctldata.GetTabletsResponse.newBuilder()
                    .addTablets(Topodata.Tablet.newBuilder()
                            .setAlias(Topodata.TabletAlias.newBuilder()
                                    .setCell("zone1")
                                    .setUid(100))
                            .setKeyspace("suite")
                            .setShard("-80")
                            .setType(Topodata.TabletType.PRIMARY)
                            .setHostname("::1")
                            .putPortMap("vt", 15100))
                    .build());
            reply.onCompleted();
        }
    }

    private static final class PasswordCheck implements ServerInterceptor {
        @Override
        public <Q, R> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
            if ("secret".equals(headers.get(Metadata.Key.of("password", Metadata.ASCII_STRING_MARSHALLER)))) {
                return next.startCall(call, headers);
            }
            call.close(Status.PERMISSION_DENIED, new Metadata());
            return new ServerCall.Listener<>() {};
        }
    }

    @BeforeEach
    void start() throws IOException {
        server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), InsecureServerCredentials.create())
                .addService(new Resharding())
                .intercept(new PasswordCheck())
                .build()
                .start();
    }

    @AfterEach
    void stop() {
        server.shutdownNow();
    }

    private Topology topology(String password) throws ClusterException {
        Endpoint vtctld = new Endpoint("127.0.0.1", server.getPort(), "root", password);
        try (ClusterClient client =
                new ClusterClient(ClusterAddress.vitess(vtctld).withVtctld(vtctld))) {
            return client.topology();
        }
    }

    @Test
    void tellsServingShardsFromTheirSuccessors() throws Exception {
        Topology topology = topology("secret");
        assertThat(topology.shards()).extracting(Shard::name).containsExactly("-40", "-80");
        assertThat(topology.keyspace("suite").orElseThrow().servingShards())
                .extracting(Shard::name)
                .containsExactly("-80");
        assertThat(topology.tablets())
                .containsExactly(new Tablet(
                        "zone1-0000000100", TabletType.PRIMARY, Optional.of(URI.create("http://[::1]:15100"))));
    }

    @Test
    void namesAWrongPassword() {
        assertThatThrownBy(() -> topology("wrong")).hasMessageEndingWith("refused the user name or password.");
    }

    /** It has taken over from the primary in zone1, whose record has not caught up. */
    private static Topodata.Tablet successor() {
        var tablet = Topodata.Tablet.newBuilder()
                .setAlias(Topodata.TabletAlias.newBuilder().setCell("zone2").setUid(200))
                .setKeyspace("suite")
                .setShard("-80")
                .setType(Topodata.TabletType.PRIMARY)
                .setHostname("127.0.0.1")
                .putPortMap("vt", 15200);
        tablet.getPrimaryTermStartTimeBuilder().setSeconds(1000);
        return tablet.build();
    }

    @Test
    void namesACellThatCannotBeReadAndTakesItsPrimaryFromTheShard() throws Exception {
        cells = List.of("zone1", "zone2");
        Topology whole = topology("secret");
        assertThat(whole.tablets()).extracting(Tablet::type).containsExactly(TabletType.UNKNOWN, TabletType.PRIMARY);
        secondCellDown = true;
        Topology partial = topology("secret");
        assertThat(partial.unreadCells()).containsExactly("zone2");
        assertThat(partial.shards().getLast().primary())
                .hasValue(new Tablet("zone2-0000000200", TabletType.PRIMARY, Optional.empty()));
        assertThat(partial.completedFrom(whole)).isEqualTo(whole);
        assertThat(partial.completedFrom(partial)).isEqualTo(partial);
    }
}
