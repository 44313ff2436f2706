package org.shardscope.engine.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.engine.tablet.Eventually.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.shardscope.client.support.Folders;
import org.shardscope.client.topology.TabletType;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.gateway.shard.ServedTablet;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.service.Service;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.OperatorControls;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.ThrottlerConfigs;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.replicaset.ShardHost;
import org.shardscope.engine.tablet.replicaset.ShardState;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerAccounts;
import org.shardscope.engine.tablet.server.ServerBinary;
import org.shardscope.engine.testing.TestServer;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Two shards, each a primary and a replica, behind a gateway that a test may crash, and one unsharded server as the
 * judge. All the gateway's tests share it. The servers are those that SHARDSCOPE_MYSQLD names, or else MariaDB.
 */
final class TestCluster implements AutoCloseable {
    static final String USER = "app";
    static final String PASSWORD = "sésame";
    /** Under the hash vindex, ids 1, 2, 3 and 5 are on -80, and 4, 6, 7 and 8 on 80-. */
    private static final String VSCHEMA = """
            {"sharded": true, "vindexes": {"hash": {"type": "hash"}}, "tables": {
              "account": {"column_vindexes": [{"column": "id", "name": "hash"}]},
              "t": {"column_vindexes": [{"column": "id", "name": "hash"}]},
              "pinned": {"pinned": "00"}}}""";

    final ServerBinary binary;
    final Path folder;
    final List<ReplicaSet> shards;
    final OperatorControls oversight;
    private final MysqlServer judge;
    private volatile Gateway gateway;

    private TestCluster() throws IOException, SQLException {
        binary = TestServer.binary();
        folder = Files.createTempDirectory("gateway-test");
        oversight =
                new OperatorControls(Account.generate("root"), new ThrottlerConfigs(folder.resolve("throttler.json")));
        ServerAccounts accounts = ServerAccounts.generate();
        shards = Service.startAll(
                List.of(specs("-80", 8100), specs("80-", 8200)),
                specs -> ReplicaSet.start(
                        ShardState.of(specs), new ShardHost(binary, accounts, oversight, _ -> {}), () -> {}));
        judge = MysqlServer.standalone(binary, folder.resolve("judge"));
        try (ServerConnection server = ServerConnection.open(judge.address())) {
            server.update("CREATE DATABASE bank");
        }
        gateway = startGateway();
    }

    /** Gives the cluster to a test's constructor. */
    static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == TestCluster.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(TestCluster.class, _ -> {
                        try {
                            return new TestCluster();
                        } catch (IOException | SQLException e) {
                            throw new IllegalStateException(e);
                        }
                    });
        }
    }

    Gateway gateway() {
        return gateway;
    }

    boolean isMariaDb() {
        return binary.kind() == ServerKind.MARIADB;
    }

    void restartGateway() throws IOException {
        gateway.close();
        gateway = startGateway();
    }

    ServerAddress address() {
        return new ServerAddress(Loopback.HOST, gateway.port(), USER, PASSWORD, "bank");
    }

    ServerAddress judgeAddress() {
        ServerAddress root = judge.address();
        return new ServerAddress(root.host(), root.port(), root.user(), root.password(), "bank");
    }

    Client connect() {
        return new Client(address());
    }

    /** A connection past the gateway, as the server's root. */
    static Client direct(LocalTablet tablet) {
        return new Client(tablet.server().address());
    }

    static Connection jdbc(ServerAddress address, String options) throws SQLException {
        String url = "jdbc:mysql://%s:%d/bank?allowPublicKeyRetrieval=true&%s"
                .formatted(address.host(), address.port(), options);
        return DriverManager.getConnection(
                options.contains("sslMode") ? url : url + "&sslMode=DISABLED", address.user(), address.password());
    }

    /** Makes the table anew, on the cluster and on the judge. */
    void create(String table, String definition, String... statements) {
        for (ServerAddress address : List.of(address(), judgeAddress())) {
            try (Client client = new Client(address)) {
                client.run("DROP TABLE IF EXISTS " + table, "CREATE TABLE " + table + " " + definition);
                client.run(statements);
            }
        }
    }

    /** Runs each line in one session on the gateway and one on the judge, and expects the same of both. */
    void assertAsOneServer(String script) {
        try (Client actual = connect();
                Client expected = new Client(judgeAddress())) {
            assertThat(transcript(actual, script)).isEqualTo(transcript(expected, script));
        }
    }

    /** Waits for a condition, which an SQL error counts as not yet met. */
    static void await(BooleanSupplier condition) {
        eventually(() ->
                assertThat(condition.getAsBoolean()).as("the awaited condition").isTrue());
    }

    @Override
    public void close() throws IOException {
        gateway.close();
        judge.close();
        Service.closeAll(shards);
        Folders.delete(folder);
    }

    /** MySQL also warns of deprecated syntax, which the gateway does not when it answers by itself. */
    private String transcript(Client client, String script) {
        String text =
                script.lines().map(sql -> sql + " => " + client.outcome(sql)).collect(Collectors.joining("\n"));
        return isMariaDb() ? text : text.replaceAll("((?::=|FOUND_ROWS|SET NAMES utf8mb3).*), \\d+ warnings", "$1");
    }

    private List<TabletSpec> specs(String shard, int uid) {
        ShardId id = new ShardId("bank", shard);
        return List.of(
                new TabletSpec(new TabletAlias(uid), id, TabletType.PRIMARY, folder.resolve("primary" + uid)),
                new TabletSpec(new TabletAlias(uid + 1), id, TabletType.REPLICA, folder.resolve("replica" + uid)));
    }

    private Gateway startGateway() throws IOException {
        Keyspace keyspace = new Keyspace("bank", VSchema.parse(VSCHEMA), List.of("-80", "80-"), null);
        return Gateway.start(
                new GatewayConfig(Loopback.address(0), USER, PASSWORD, folder.resolve("gateway"), "gen4"),
                new Catalog(binary.kind(), List.of(keyspace), RoutingRules.NONE),
                ServedTablet.allOf(shards));
    }
}
