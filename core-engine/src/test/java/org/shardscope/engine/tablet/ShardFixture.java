package org.shardscope.engine.tablet;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.replicaset.ShardHost;
import org.shardscope.engine.tablet.replicaset.ShardState;
import org.shardscope.engine.tablet.server.ServerAccounts;
import org.shardscope.engine.tablet.server.ServerBinary;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** A primary and a replica of the keyspace {@code my_shop}. */
public final class ShardFixture implements AutoCloseable {
    private static final ShardId SHARD = new ShardId("my_shop", "-80");

    private final ServerBinary binary;
    private final List<TabletSpec> specs;
    private final ServerAccounts accounts = ServerAccounts.generate();
    final OperatorControls oversight;
    private ReplicaSet shard;

    public ShardFixture(ServerBinary binary, Path folder) throws InterruptedException {
        this.binary = binary;
        oversight =
                new OperatorControls(Account.generate("root"), new ThrottlerConfigs(folder.resolve("throttler.json")));
        specs = List.of(
                new TabletSpec(new TabletAlias(100), SHARD, TabletType.PRIMARY, folder.resolve("primary")),
                new TabletSpec(new TabletAlias(101), SHARD, TabletType.REPLICA, folder.resolve("replica")));
        start();
        awaitReplica();
    }

    /** The installed server, and the one that SHARDSCOPE_MYSQLD names. */
    public static Stream<ServerBinary> servers() {
        return Stream.concat(
                        Stream.of(ServerBinary.find()),
                        Stream.ofNullable(System.getenv("SHARDSCOPE_MYSQLD"))
                                .map(Path::of)
                                .map(ServerBinary::at))
                .distinct();
    }

    void start() {
        shard = ReplicaSet.start(ShardState.of(specs), new ShardHost(binary, accounts, oversight, _ -> {}), () -> {});
    }

    public void awaitReplica() throws InterruptedException {
        assertThat(shard.awaitReplicas(Duration.ofSeconds(30)))
                .as("the replica catches up")
                .isTrue();
    }

    MetricReading worstLag() {
        return shard.worstLag();
    }

    public LocalTablet primary() {
        return shard.primary();
    }

    public LocalTablet replica() {
        return shard.replicas().getFirst();
    }

    public static List<String> asRoot(LocalTablet tablet, String... statements) {
        return run(tablet.server().address(), statements);
    }

    public static List<String> asGateway(LocalTablet tablet, String... statements) {
        return run(tablet.queryService().address(), statements);
    }

    /** Returns the first column of the last statement's rows. */
    public static List<String> run(ServerAddress address, String... statements) {
        try (ServerConnection server = ServerConnection.open(address)) {
            List<String> column = List.of();
            for (String statement : statements) {
                column = server.execute(statement) instanceof RowStream rows
                        ? rows.toList().stream().map(row -> row.text(0)).toList()
                        : List.of();
            }
            return column;
        }
    }

    public void setApplier(boolean running) {
        String replica = binary.series().equals("8.0") ? "SLAVE" : "REPLICA";
        asRoot(replica(), (running ? "START " : "STOP ") + replica + " SQL_THREAD");
    }

    @Override
    public void close() {
        shard.close();
    }
}
