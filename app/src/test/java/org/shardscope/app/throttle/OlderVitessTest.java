package org.shardscope.app.throttle;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.vitess.proto.Topodata;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;
import org.shardscope.client.throttler.ClusterShards;
import org.shardscope.client.throttler.ThrottlerAdmin;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.service.StatusServer;
import org.shardscope.engine.service.StatusServer.Page;
import org.testfx.util.WaitForAsyncUtils;
import vtctldata.Vtctldata;
import vtctlservice.VtctldGrpc;

/** A stand-in for Vitess 16 to 20, whose vtctld cannot check a throttler. Its replies have the shapes of that source. */
class OlderVitessTest {
    private final StatusServer tablet;
    private final Server vtctld;
    private final ClusterClient client;
    private volatile Page check = answer(200, 0.3, 5);

    OlderVitessTest() throws IOException {
        tablet = new StatusServer(
                0,
                Map.of(
                        "/throttler/check",
                        _ -> check,
                        "/throttler/status",
                        _ -> Page.ok("""
                            {"IsOpen": true, "IsEnabled": true, "Threshold": 5, "Query": "select 1 as replication_lag from _vt.heartbeat",
                             "AggregatedMetrics": {"mysql/self": {"Value": 0.1}, "mysql/shard": {"Value": 7}}}"""),
                        "/throttler/throttled-apps",
                        _ -> Page.ok(
                                "[{\"AppName\": \"half\", \"Ratio\": 0.5, \"ExpireAt\": \"9000-01-01T00:00:00Z\"}]")));
        vtctld = NettyServerBuilder.forAddress(Loopback.address(0), InsecureServerCredentials.create())
                .addService(new OneShard())
                .build()
                .start();
        Endpoint endpoint = new Endpoint(Loopback.HOST, vtctld.getPort(), "", "");
        client = new ClusterClient(ClusterAddress.vitess(endpoint).withVtctld(endpoint));
        client.tablets().setTimeout(Duration.ofMinutes(1));
    }

    @AfterEach
    void stop() {
        client.close();
        vtctld.shutdownNow();
        tablet.close();
    }

    private static Page answer(int status, double value, double threshold) {
        return new Page(status, Map.of("StatusCode", status, "Value", value, "Threshold", threshold, "Message", ""));
    }

    private void awaitAnswer(String app, String summary) throws TimeoutException {
        WaitForAsyncUtils.waitFor(
                60,
                TimeUnit.SECONDS,
                () -> new ClusterShards(client)
                        .ask("shop", app)
                        .getFirst()
                        .metrics()
                        .summary()
                        .contains(summary));
    }

    @Test
    void theTabletsOwnPageIsAsked() throws TimeoutException {
        awaitAnswer("job", "job is granted access");
        check = answer(429, 7, 5);
        awaitAnswer("job", "shard/default metric value 7 exceeding threshold 5");
    }

    @Test
    void aDenialByChanceDoesNotHideTheLag() throws TimeoutException {
        check = answer(417, 0, 0);
        awaitAnswer("half", "shard/lag metric value 7 exceeding threshold 5");
        awaitAnswer("job", "explicitly denied");
    }

    @Test
    void aTabletThatDoesNotMeasureOrDoesNotAnswerIsNoGrant() throws TimeoutException {
        check = answer(200, 0, 0);
        awaitAnswer("job", "is not running");
        check = Page.ok("<html>");
        awaitAnswer("job", "without JSON");
    }

    @Test
    void anotherMetricsThresholdIsRefusedBeforeItCanBecomeTheLags() {
        assertThatThrownBy(() -> new ThrottlerAdmin(client, "shop").setThreshold("threads_running", Optional.of(100.0)))
                .hasMessageContaining("needs Vitess 21");
    }

    private final class OneShard extends VtctldGrpc.VtctldImplBase {
        private final Vtctldata.Keyspace keyspace = Vtctldata.Keyspace.newBuilder()
                .setName("shop")
                .setKeyspace(Topodata.Keyspace.newBuilder()
                        .setThrottlerConfig(
                                Topodata.ThrottlerConfig.newBuilder().setEnabled(true)))
                .build();
        private final Topodata.TabletAlias alias =
                Topodata.TabletAlias.newBuilder().setCell("zone1").setUid(100).build();

        private static <T> void reply(StreamObserver<T> to, T response) {
            to.onNext(response);
            to.onCompleted();
        }

        @Override
        public void getKeyspaces(
                Vtctldata.GetKeyspacesRequest request, StreamObserver<Vtctldata.GetKeyspacesResponse> to) {
            reply(
                    to,
                    Vtctldata.GetKeyspacesResponse.newBuilder()
                            .addKeyspaces(keyspace)
                            .build());
        }

        @Override
        public void getKeyspace(
                Vtctldata.GetKeyspaceRequest request, StreamObserver<Vtctldata.GetKeyspaceResponse> to) {
            reply(
                    to,
                    Vtctldata.GetKeyspaceResponse.newBuilder()
                            .setKeyspace(keyspace)
                            .build());
        }

        @Override
        public void findAllShardsInKeyspace(
                Vtctldata.FindAllShardsInKeyspaceRequest request,
                StreamObserver<Vtctldata.FindAllShardsInKeyspaceResponse> to) {
            var shard = Vtctldata.Shard.newBuilder()
                    .setShard(Topodata.Shard.newBuilder()
                            .setIsPrimaryServing(true)
                            .setPrimaryAlias(alias));
            reply(
                    to,
                    Vtctldata.FindAllShardsInKeyspaceResponse.newBuilder()
                            .putShards("0", shard.build())
                            .build());
        }

        @Override
        public void getTablets(Vtctldata.GetTabletsRequest request, StreamObserver<Vtctldata.GetTabletsResponse> to) {
            var primary = Topodata.Tablet.newBuilder()
                    .setAlias(alias)
                    .setKeyspace("shop")
                    .setShard("0")
                    .setType(Topodata.TabletType.PRIMARY)
                    .setHostname(Loopback.HOST)
                    .putPortMap("vt", tablet.uri().getPort());
            reply(
                    to,
                    Vtctldata.GetTabletsResponse.newBuilder()
                            .addTablets(primary)
                            .build());
        }
    }
}
