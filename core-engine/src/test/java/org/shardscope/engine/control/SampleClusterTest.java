package org.shardscope.engine.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.control.Clusters.sql;
import static org.shardscope.engine.tablet.Eventually.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.vitess.proto.Query;
import io.vitess.proto.Topodata;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardscope.engine.control.Endpoints.TabletEndpoint;
import org.shardscope.engine.control.topology.Manifest;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.tablet.HttpAnswer;
import org.shardscope.engine.tablet.server.ServerBinary;
import tabletmanagerdata.Tabletmanagerdata.CheckThrottlerResponse;
import tabletmanagerdata.Tabletmanagerdata.CheckThrottlerResponseCode;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse;
import tabletmanagerdata.Tabletmanagerdata.TableDefinition;
import vtctldata.Vtctldata.CheckThrottlerRequest;
import vtctldata.Vtctldata.FindAllShardsInKeyspaceRequest;
import vtctldata.Vtctldata.GetCellInfoNamesRequest;
import vtctldata.Vtctldata.GetKeyspaceRequest;
import vtctldata.Vtctldata.GetKeyspacesRequest;
import vtctldata.Vtctldata.GetMirrorRulesRequest;
import vtctldata.Vtctldata.GetSchemaRequest;
import vtctldata.Vtctldata.GetShardRequest;
import vtctldata.Vtctldata.GetTabletRequest;
import vtctldata.Vtctldata.GetTabletsRequest;
import vtctldata.Vtctldata.GetThrottlerStatusRequest;
import vtctldata.Vtctldata.GetVSchemaRequest;
import vtctldata.Vtctldata.GetVersionRequest;
import vtctldata.Vtctldata.Keyspace;
import vtctldata.Vtctldata.Shard;
import vtctlservice.VtctldGrpc;
import vtctlservice.VtctldGrpc.VtctldBlockingStub;

/** The default cluster, seen from outside. */
@ParameterizedClass
@MethodSource("org.shardscope.engine.tablet.ShardFixture#servers")
class SampleClusterTest {
    private static final List<StartProgress> PROGRESS = new ArrayList<>();

    @TempDir
    static Path temp;

    private static LocalCluster cluster;
    private static ManagedChannel channel;
    private static VtctldBlockingStub vtctld;

    @Parameter
    ServerBinary binary;

    @BeforeParameterizedClassInvocation
    static void start(ServerBinary binary) {
        PROGRESS.clear();
        cluster = LocalCluster.start(
                ClusterOptions.in(temp.resolve(binary.toString())).withMysqld(binary.path()), PROGRESS::add);
        Endpoints.Login login = cluster.endpoints().vtctld();
        channel = NettyChannelBuilder.forAddress(Loopback.address(login.port()))
                .usePlaintext()
                .build();
        vtctld = logIn(login.user(), login.password());
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void stop() {
        channel.shutdownNow();
        cluster.close();
    }

    private static VtctldBlockingStub logIn(String user, String password) {
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("username", Metadata.ASCII_STRING_MARSHALLER), user);
        headers.put(Metadata.Key.of("password", Metadata.ASCII_STRING_MARSHALLER), password);
        return VtctldGrpc.newBlockingStub(channel).withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    private static Topodata.TabletAlias alias(int uid) {
        return Topodata.TabletAlias.newBuilder().setCell("local").setUid(uid).build();
    }

    @Test
    void progressOnlyMovesForward() {
        assertThat(PROGRESS).extracting(StartProgress::fraction).isSorted();
        assertThat(PROGRESS).extracting(StartProgress::message).contains("Server 4 of 4 is up");
    }

    @Test
    void theSampleIsSpreadOverBothShardsAndItsSequencesFollowItsRows() {
        assertThat(sql(cluster, "shop", "SELECT COUNT(*) FROM orders")).containsExactly("1200");
        for (String shard : List.of("shop:-80", "shop:80-")) {
            assertThat(sql(cluster, shard, "SELECT COUNT(*) BETWEEN 400 AND 800 FROM orders"))
                    .containsExactly("1");
        }
        assertThat(sql(cluster, "shop", "SELECT name FROM product WHERE id = 1"))
                .containsExactly("🍣 set S");
        assertThat(sql(
                        cluster,
                        "shop",
                        "INSERT INTO customer (name, city, country) VALUES ('New', 'Győr', 'HU')",
                        "SELECT LAST_INSERT_ID()"))
                .containsExactly("501");
    }

    @Test
    void queriesAreCountedByTheTabletAndTheGateway() throws Exception {
        TabletEndpoint primary = cluster.endpoints().tablets().getFirst();
        long before = HttpAnswer.get(primary.http(), "/debug/vars")
                .json()
                .at("/Queries/TotalCount")
                .longValue();
        sql(cluster, "shop", "SELECT id FROM customer WHERE id = 1", "SELECT id FROM customer WHERE id = 4");
        assertThat(HttpAnswer.get(primary.http(), "/debug/vars")
                        .json()
                        .at("/Queries/TotalCount")
                        .longValue())
                .isEqualTo(before + 1);
        assertThat(HttpAnswer.get(cluster.endpoints().gatewayHttp(), "/debug/vars")
                        .json()
                        .at("/VtgateApi/TotalCount")
                        .longValue())
                .isPositive();
        assertThat(HttpAnswer.get(cluster.endpoints().gatewayHttp(), "/debug/health"))
                .isEqualTo(new HttpAnswer(200, "ok"));
    }

    @Test
    void aServerThatDiesIsRestartedAndEndpointsJsonNamesItsNewProcess() throws Exception {
        TabletEndpoint replica = cluster.endpoints().tablets().getLast();
        ProcessHandle.of(replica.mysqlPid()).orElseThrow().destroyForcibly();
        eventually(() -> {
            JsonNode listed =
                    Manifest.JSON.readTree(cluster.endpointsFile().toFile()).at("/tablets/3");
            assertThat(listed.get("mysqlPid").longValue()).isNotEqualTo(replica.mysqlPid());
            assertThat(listed.get("alias").textValue()).isEqualTo("local-0000000201");
            assertThat(listed.get("mysqlPort").intValue()).isEqualTo(replica.mysqlPort());
            assertThat(HttpAnswer.get(replica.http(), "/throttler/check-self").status())
                    .isEqualTo(200);
        });
    }

    @Test
    void noPasswordIsOnACommandLineOrInALog() throws Exception {
        Path folder = cluster.endpointsFile().getParent();
        List<String> passwords =
                Manifest.JSON.readTree(folder.resolve("cluster.json").toFile()).findValuesAsText("password");
        assertThat(passwords).hasSize(5).doesNotHaveDuplicates();
        for (TabletEndpoint tablet : cluster.endpoints().tablets()) {
            Path own = folder.resolve("tablets").resolve(tablet.alias());
            assertThat(ProcessHandle.of(tablet.mysqlPid())
                            .orElseThrow()
                            .info()
                            .commandLine()
                            .orElseThrow())
                    .doesNotContain(passwords);
            assertThat(Files.readString(own.resolve("server.log"))).doesNotContain(passwords);
            assertThat(Clusters.names(own)).containsExactly("data", "server.log", "tmp");
        }
    }

    @Test
    void vtctldNeedsItsPassword() {
        GetCellInfoNamesRequest request = GetCellInfoNamesRequest.getDefaultInstance();
        assertThat(vtctld.getCellInfoNames(request).getNamesList()).containsExactly("local");
        assertThatThrownBy(() -> VtctldGrpc.newBlockingStub(channel).getCellInfoNames(request))
                .hasMessageStartingWith("UNAUTHENTICATED");
        assertThatThrownBy(() -> logIn("root", "wrong").getCellInfoNames(request))
                .hasMessageStartingWith("PERMISSION_DENIED");
        assertThatThrownBy(() -> vtctld.getMirrorRules(GetMirrorRulesRequest.getDefaultInstance()))
                .hasMessageStartingWith("UNIMPLEMENTED");
    }

    @Test
    void vtctldDescribesKeyspacesAndShards() {
        Keyspace shop = vtctld.getKeyspace(
                        GetKeyspaceRequest.newBuilder().setKeyspace("shop").build())
                .getKeyspace();
        assertThat(shop.getKeyspace().getThrottlerConfig().getThreshold()).isEqualTo(1);
        assertThat(vtctld.getKeyspaces(GetKeyspacesRequest.getDefaultInstance()).getKeyspacesList())
                .containsExactly(shop);
        Map<String, Shard> shards = vtctld.findAllShardsInKeyspace(FindAllShardsInKeyspaceRequest.newBuilder()
                        .setKeyspace("shop")
                        .build())
                .getShardsMap();
        assertThat(shards).containsOnlyKeys("-80", "80-");
        Shard upper = vtctld.getShard(GetShardRequest.newBuilder()
                        .setKeyspace("shop")
                        .setShardName("80-")
                        .build())
                .getShard();
        assertThat(upper).isEqualTo(shards.get("80-"));
        assertThat(upper.getShard().getPrimaryAlias()).isEqualTo(alias(200));
        assertThat(upper.getShard().getKeyRange().getStart().toByteArray()).containsExactly(0x80);
        assertThat(upper.getShard().getIsPrimaryServing()).isTrue();
        assertThat(vtctld.getVSchema(GetVSchemaRequest.newBuilder()
                                .setKeyspace("shop")
                                .build())
                        .getVSchema()
                        .getTablesMap())
                .containsKey("backfill");
        assertThatThrownBy(() -> vtctld.getKeyspace(
                        GetKeyspaceRequest.newBuilder().setKeyspace("nope").build()))
                .hasMessageStartingWith("UNKNOWN: node doesn't exist");
    }

    @Test
    void vtctldDescribesTablets() {
        assertThat(uids(GetTabletsRequest.newBuilder())).containsExactly(100, 101, 200, 201);
        assertThat(uids(GetTabletsRequest.newBuilder().setKeyspace("shop").setShard("80-")))
                .containsExactly(200, 201);
        assertThat(uids(GetTabletsRequest.newBuilder().setTabletType(Topodata.TabletType.REPLICA)))
                .containsExactly(101, 201);
        assertThat(uids(GetTabletsRequest.newBuilder().addTabletAliases(alias(101))))
                .containsExactly(101);
        assertThat(uids(GetTabletsRequest.newBuilder().addCells("elsewhere"))).isEmpty();
        Topodata.Tablet tablet = vtctld.getTablet(
                        GetTabletRequest.newBuilder().setTabletAlias(alias(101)).build())
                .getTablet();
        TabletEndpoint endpoint = cluster.endpoints().tablets().get(1);
        assertThat(tablet.getPortMapMap()).containsEntry("vt", endpoint.http().getPort());
        assertThat(tablet.getMysqlPort()).isEqualTo(endpoint.mysqlPort());
        assertThat(vtctld.getVersion(GetVersionRequest.newBuilder()
                                .setTabletAlias(alias(101))
                                .build())
                        .getVersion())
                .endsWith(binary.toString());
    }

    private static Stream<Integer> uids(GetTabletsRequest.Builder request) {
        return vtctld.getTablets(request.build()).getTabletsList().stream()
                .map(tablet -> tablet.getAlias().getUid());
    }

    @Test
    void vtctldDescribesTables() {
        GetSchemaRequest request = GetSchemaRequest.newBuilder()
                .setTabletAlias(alias(100))
                .addTables("/^order/")
                .addExcludeTables("order_seq")
                .build();
        List<TableDefinition> tables = vtctld.getSchema(request).getSchema().getTableDefinitionsList();
        assertThat(tables).extracting(TableDefinition::getName).containsExactly("order_line", "orders");
        TableDefinition orders = tables.getLast();
        assertThat(orders.getSchema()).startsWith("CREATE TABLE `orders` (");
        assertThat(orders.getPrimaryKeyColumnsList()).containsExactly("customer_id", "id");
        assertThat(orders.getFieldsList())
                .extracting(Query.Field::getType)
                .containsExactly(Query.Type.INT64, Query.Type.INT64, Query.Type.DATETIME, Query.Type.ENUM);
    }

    @Test
    void vtctldAsksTheThrottler() throws Exception {
        eventually(() -> {
            CheckThrottlerResponse check = vtctld.checkThrottler(CheckThrottlerRequest.newBuilder()
                            .setTabletAlias(alias(100))
                            .setAppName("job")
                            .build())
                    .getCheck();
            assertThat(check.getResponseCode()).isEqualTo(CheckThrottlerResponseCode.OK);
            assertThat(check.getSummary()).isEqualTo("job is granted access");
            assertThat(check.getMetricsOrThrow("lag").getScope()).isEqualTo("shard");
            assertThat(check.getValue()).isPositive();
        });
        GetThrottlerStatusResponse status = vtctld.getThrottlerStatus(GetThrottlerStatusRequest.newBuilder()
                        .setTabletAlias(alias(100))
                        .build())
                .getStatus();
        assertThat(status.getIsLeader()).isTrue();
        assertThat(status.getAggregatedMetricsMap()).containsKeys("self/lag", "shard/lag");
        assertThat(status.getRecentAppsMap()).containsKey("job");
    }
}
