package org.shardscope.app.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.vitess.proto.Topodata;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ListView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.admin.AdminDriver;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ConnectionIdentity;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;
import org.shardscope.engine.catalog.vindex.KeyRange;
import replicationdata.Replicationdata.FullStatus;
import vtctldata.Vtctldata;
import vtctldata.Vtctldata.FindAllShardsInKeyspaceRequest;
import vtctldata.Vtctldata.FindAllShardsInKeyspaceResponse;
import vtctldata.Vtctldata.GetFullStatusRequest;
import vtctldata.Vtctldata.GetFullStatusResponse;
import vtctldata.Vtctldata.GetKeyspacesRequest;
import vtctldata.Vtctldata.GetKeyspacesResponse;
import vtctldata.Vtctldata.GetTabletsRequest;
import vtctldata.Vtctldata.GetTabletsResponse;
import vtctlservice.VtctldGrpc;

/** The map of a keyspace too large to start here: 256 shards in three cells, as a stand-in for vtctld reports them. */
class LargeTopologyTest {
    private static final List<String> SHARDS =
            KeyRange.split(256).stream().map(KeyRange::toString).toList();
    private static final List<String> CELLS = List.of("east", "north", "west");
    private static final int DEAD_PRIMARY = 200 * 10;
    private static final int ERRANT_REPLICA = 255 * 10 + 2;
    private static final String SOURCE = "96e5cff5-0549-11f2-a7c2-02fc00000001";

    private static final class Fleet extends VtctldGrpc.VtctldImplBase {
        private static <R> void send(StreamObserver<R> observer, R reply) {
            observer.onNext(reply);
            observer.onCompleted();
        }

        @Override
        public void getKeyspaces(GetKeyspacesRequest request, StreamObserver<GetKeyspacesResponse> reply) {
            send(
                    reply,
                    GetKeyspacesResponse.newBuilder()
                            .addKeyspaces(Vtctldata.Keyspace.newBuilder().setName("orders"))
                            .build());
        }

        @Override
        public void findAllShardsInKeyspace(
                FindAllShardsInKeyspaceRequest request, StreamObserver<FindAllShardsInKeyspaceResponse> reply) {
            var shards = FindAllShardsInKeyspaceResponse.newBuilder();
            var serving = Vtctldata.Shard.newBuilder()
                    .setShard(Topodata.Shard.newBuilder().setIsPrimaryServing(true));
            SHARDS.forEach(name -> shards.putShards(name, serving.build()));
            send(reply, shards.build());
        }

        @Override
        public void getTablets(GetTabletsRequest request, StreamObserver<GetTabletsResponse> reply) {
            var tablets = GetTabletsResponse.newBuilder();
            for (int shard = 0; shard < SHARDS.size(); shard++) {
                for (int cell = 0; cell < CELLS.size(); cell++) {
                    tablets.addTabletsBuilder()
                            .setAlias(Topodata.TabletAlias.newBuilder()
                                    .setCell(CELLS.get(cell))
                                    .setUid(shard * 10 + cell))
                            .setKeyspace("orders")
                            .setShard(SHARDS.get(shard))
                            .setType(cell == 0 ? Topodata.TabletType.PRIMARY : Topodata.TabletType.REPLICA);
                }
            }
            send(reply, tablets.build());
        }

        @Override
        public void getFullStatus(GetFullStatusRequest request, StreamObserver<GetFullStatusResponse> reply) {
            int uid = request.getTabletAlias().getUid();
            if (uid == DEAD_PRIMARY) {
                reply.onError(
                        Status.UNKNOWN.withDescription("connection refused").asRuntimeException());
                return;
            }
            FullStatus.Builder status = FullStatus.newBuilder().setServerUuid(uid % 10 == 0 ? SOURCE : "other");
            String extra = uid == ERRANT_REPLICA ? ",96e481b5-0549-11f2-9d07-02fc00000001:1-3" : "";
            status.getPrimaryStatusBuilder().setPosition("MySQL56/" + SOURCE + ":1-9" + extra);
            if (uid % 10 != 0) {
                status.setReadOnly(true)
                        .getReplicationStatusBuilder()
                        .setIoState(3)
                        .setSqlState(3);
            }
            send(reply, GetFullStatusResponse.newBuilder().setStatus(status).build());
        }
    }

    @Test
    void findsTheTwoShardsInTroubleAndWarnsBeforeAPromotion(@TempDir Path folder) throws Exception {
        Server server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), InsecureServerCredentials.create())
                .addService(new Fleet())
                .build()
                .start();
        Endpoint endpoint = new Endpoint("127.0.0.1", server.getPort(), "", "");
        try (ClusterClient client =
                        new ClusterClient(ClusterAddress.vitess(endpoint).withVtctld(endpoint));
                AdminDriver driver = new AdminDriver(
                        new ClusterConnection(
                                new ConnectionIdentity("fleet", "Fleet", false, folder),
                                client,
                                new ClusterConnection.Survey(client.topology(), Map.of()),
                                Optional.empty()),
                        TopologyScreen::new)) {
            driver.text("#shard-summary", "256 serving .* 768 tablets .* 2 shards needing attention");
            driver.with("#only-troubled", CheckBox.class, box -> box.setSelected(true));
            driver.with(
                    "#shards", ListView.class, list -> list.getSelectionModel().selectLast());
            driver.row("tablets", "west-0000002552 .* Errant GTIDs \\| 0 s \\| 3 transactions .*");

            driver.with(
                    "#shards", ListView.class, list -> list.getSelectionModel().selectFirst());
            driver.row("tablets", "north-0000002001 .* Healthy \\| 0 s \\| Unknown .*");
            driver.press("emergency-reparent");
            driver.text("#form-note", "The primary does not answer.*Semi-sync is off.*");
            driver.press("form-cancel");

            driver.with(
                    "#shards", ListView.class, list -> list.getSelectionModel().selectLast());
            driver.row("tablets", "west-0000002552 .*");
            driver.press("planned-reparent");
            driver.text("#form-problem", "That replica is in another cell than the primary.");
            assertThat(driver.isEnabled("form-proceed")).isFalse();
            driver.tick("any-cell");
            driver.text("#form-note", ".*Writes fail meanwhile, unless vtgate buffers them.*");
            driver.text("#form-warnings", "The primary moves from the cell .*");
            driver.press("form-cancel");
            assertThat(driver.window().dialogs().questions()).isEmpty();
        } finally {
            server.shutdownNow();
        }
    }
}
