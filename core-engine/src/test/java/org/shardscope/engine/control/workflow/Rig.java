package org.shardscope.engine.control.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.engine.tablet.Eventually.eventually;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.Drills;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.tablet.ShardFixture;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.testing.TestServer;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;
import vtctldata.Vtctldata.UpdateThrottlerConfigRequest;
import vtctlservice.VtctldGrpc;

/** A cluster with its vtctld client, and one unsharded server that is given the same statements and judges the rows. */
final class Rig implements Steps.Control, AutoCloseable {
    static final String KEYSPACE = "app";

    private final ClusterOptions options;
    private final MysqlServer judgeServer;
    private final ServerConnection judge;
    private final Set<String> refusals = new HashSet<>(Set.of("23000"));
    private LocalCluster cluster;
    private ManagedChannel channel;
    private ServerConnection client;

    Rig(Path folder, String vschema, int shards, int replicas) throws IOException {
        options = TestServer.clusterIn(folder.resolve("cluster"));
        Path file = Files.writeString(folder.resolve("vschema.json"), vschema);
        CompletableFuture<MysqlServer> starting = CompletableFuture.supplyAsync(
                () -> MysqlServer.standalone(TestServer.binary(), folder.resolve("judge")), Thread.ofPlatform()::start);
        start(options.withLayout(shards, replicas)
                .withKeyspace(new ClusterOptions.KeyspaceFiles(KEYSPACE, file, null)));
        judgeServer = starting.join();
        judge = ServerConnection.open(judgeServer.address());
        judge.update("CREATE DATABASE " + KEYSPACE);
        judge.update("USE " + KEYSPACE);
    }

    private void start(ClusterOptions chosen) {
        cluster = LocalCluster.start(chosen, _ -> {});
        Endpoints.Login login = cluster.endpoints().vtctld();
        channel = Grpc.newChannelBuilderForAddress(login.host(), login.port(), InsecureChannelCredentials.create())
                .build();
        client = connect(KEYSPACE);
    }

    /** Stops the cluster wherever its work has got to, does something to its folder, and starts it again. */
    synchronized void restart(Consumer<Path> meanwhile) {
        stop();
        meanwhile.accept(options.folder());
        start(options);
    }

    boolean isMariaDb() {
        return topology().binary().kind() == ServerKind.MARIADB;
    }

    LocalTopology topology() {
        return cluster.topology();
    }

    Drills drills() {
        return cluster.drills();
    }

    Path folder() {
        return options.folder();
    }

    @Override
    public VtctldGrpc.VtctldBlockingStub vtctld() {
        Endpoints.Login login = cluster.endpoints().vtctld();
        Metadata metadata = new Metadata();
        metadata.put(Metadata.Key.of("username", Metadata.ASCII_STRING_MARSHALLER), login.user());
        metadata.put(Metadata.Key.of("password", Metadata.ASCII_STRING_MARSHALLER), login.password());
        return VtctldGrpc.newBlockingStub(channel)
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(metadata));
    }

    ServerConnection connect(String target) {
        Endpoints.Login login = cluster.endpoints().mysql();
        return ServerConnection.open(
                new ServerAddress(login.host(), login.port(), login.user(), login.password(), target));
    }

    /** Runs the statements on the cluster and on the judge. */
    synchronized void both(String script) {
        for (Script.Piece piece : Script.split(script, Dialect.DEFAULT)) {
            client.update(piece.text());
            judge.update(piece.text());
        }
    }

    /** As {@link #both}, for a statement that both may refuse as a duplicate or for want of a parent. */
    synchronized void bothOrNeither(String sql) {
        try {
            client.update(sql);
        } catch (SqlError e) {
            if (!refusals.contains(e.sqlState())) {
                throw e;
            }
            return;
        }
        judge.update(sql);
    }

    /** Has {@link #bothOrNeither} also pass over a statement that loses a deadlock. */
    synchronized void expectDeadlocks() {
        refusals.add("40001");
    }

    synchronized void judgeOnly(String sql) {
        judge.update(sql);
    }

    /** The first column of the last statement's rows, on a new connection to the gateway. */
    List<String> sql(String target, String... statements) {
        Endpoints.Login login = cluster.endpoints().mysql();
        return ShardFixture.run(
                new ServerAddress(login.host(), login.port(), login.user(), login.password(), target), statements);
    }

    /** As {@link #sql}, behind the gateway's back. */
    List<String> onServer(String shard, String... statements) {
        ShardId id = shard.contains("/")
                ? new ShardId(shard.replaceFirst("/.*", ""), shard.replaceFirst(".*/", ""))
                : new ShardId(KEYSPACE, shard);
        ServerAddress root = topology().shard(id).primary().server().address();
        return ShardFixture.run(
                new ServerAddress(root.host(), root.port(), root.user(), root.password(), id.keyspace()), statements);
    }

    /** Each query must give the judge's rows, byte for byte, in any order. */
    synchronized void assertAgree(String... queries) {
        for (String query : queries) {
            assertThat(dump(client, query)).as(query).isNotEmpty().isEqualTo(dump(judge, query));
        }
    }

    private static List<String> dump(ServerConnection server, String query) {
        return server.query(query).stream()
                .map(row -> SqlText.decode(row.payload()))
                .sorted()
                .toList();
    }

    /** Runs the statements that {@code next} gives on both, one after another, until it is closed. */
    Writer write(Supplier<String> next) {
        return new Writer(next);
    }

    final class Writer implements AutoCloseable {
        private final AtomicBoolean wanted = new AtomicBoolean(true);
        private final AtomicLong count = new AtomicLong();
        private final CompletableFuture<Void> work;

        private Writer(Supplier<String> next) {
            work = CompletableFuture.runAsync(
                    () -> {
                        while (wanted.get()) {
                            bothOrNeither(next.get());
                            count.incrementAndGet();
                            LockSupport.parkNanos(1_000_000);
                        }
                    },
                    Thread.ofPlatform()::start);
        }

        void awaitMore(int statements) throws Exception {
            long goal = count.get() + statements;
            eventually(() -> assertThat(count.get() >= goal || work.isDone()).isTrue());
            assertThat(work).isNotDone();
        }

        @Override
        public void close() {
            wanted.set(false);
            work.join();
        }
    }

    /** Has the throttler refuse an app, or with false let it through again. */
    void throttle(String app, boolean on) {
        UpdateThrottlerConfigRequest.Builder request =
                UpdateThrottlerConfigRequest.newBuilder().setKeyspace(KEYSPACE);
        request.getThrottledAppBuilder()
                .setName(app)
                .setRatio(1)
                .getExpiresAtBuilder()
                .setSeconds(on ? Instant.now().getEpochSecond() + 3600 : 0);
        vtctld().updateThrottlerConfig(request.build());
    }

    /** Lets an app through whatever the lag. */
    void exempt(String app) {
        UpdateThrottlerConfigRequest.Builder request =
                UpdateThrottlerConfigRequest.newBuilder().setKeyspace(KEYSPACE);
        request.getThrottledAppBuilder()
                .setName(app)
                .setExempt(true)
                .getExpiresAtBuilder()
                .setSeconds(Instant.now().getEpochSecond() + 3600);
        vtctld().updateThrottlerConfig(request.build());
    }

    private void stop() {
        client.close();
        channel.shutdownNow();
        cluster.close();
    }

    @Override
    public void close() {
        judge.close();
        judgeServer.kill();
        stop();
    }
}
