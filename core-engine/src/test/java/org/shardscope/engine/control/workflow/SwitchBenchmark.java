package org.shardscope.engine.control.workflow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.net.HostAndPort;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;
import vtctldata.Vtctldata;
import vtctlservice.VtctldGrpc;

/**
 * Splits two shards into four under four writers, and prints how fast the rows were copied and the longest that any
 * write took during each switch.
 */
class SwitchBenchmark {
    private static final String VSCHEMA = """
            {"sharded": true, "vindexes": {"hash": {"type": "hash"}},
             "tables": {"account": {"column_vindexes": [{"column": "id", "name": "hash"}]}}}""";
    private static final int ROWS = 200_000;
    private static final int WRITERS = 4;
    private static final int SWITCHES = 9;
    private static final int ROWS_PER_INSERT = 2000;

    private final AtomicLong longestNanos = new AtomicLong();
    private final AtomicBoolean writing = new AtomicBoolean(true);

    @Test
    void copiesAndSwitches(@TempDir Path temp) throws Exception {
        try (Rig rig = new Rig(temp, VSCHEMA, 2, 0)) {
            run(rig, Integer.getInteger("rows", ROWS));
        }
    }

    /** Vitess's keyspace needs those 2 shards, sharding {@code account} by id, and primaries for the 4 new ones. */
    @Test
    @EnabledIfEnvironmentVariable(named = "SHARDSCOPE_VTCTLD", matches = ".+")
    @EnabledIfEnvironmentVariable(named = "SHARDSCOPE_SCRATCH_KEYSPACE", matches = ".+")
    void copiesBesideVitess(@TempDir Path temp) throws Exception {
        int rows = Integer.getInteger("rows", 5 * ROWS);
        String keyspace = System.getenv("SHARDSCOPE_SCRATCH_KEYSPACE");
        HostAndPort vtgate = HostAndPort.fromString(System.getenv("SHARDSCOPE_VTGATE"));
        ManagedChannel channel = Grpc.newChannelBuilder(
                        System.getenv("SHARDSCOPE_VTCTLD"), InsecureChannelCredentials.create())
                .build();
        double vitess;
        try (ServerConnection client =
                ServerConnection.open(new ServerAddress(vtgate.getHost(), vtgate.getPort(), "root", "", keyspace))) {
            fill(client, rows);
            Steps.Control vtctld = () -> VtctldGrpc.newBlockingStub(channel);
            // Vitess reports its count of copied rows late.
            vitess = copy(vtctld, keyspace, rows, stream -> rowsOn(stream, vtctld));
            client.update("DROP TABLE account");
        } finally {
            channel.shutdownNow();
        }
        try (Rig rig = new Rig(temp, VSCHEMA, 2, 0);
                ServerConnection client = rig.connect(Rig.KEYSPACE)) {
            fill(client, rows);
            double own = copy(rig, Rig.KEYSPACE, rows, Vtctldata.Workflow.Stream::getRowsCopied);
            System.out.printf("Vitess: %,.0f rows/s; Shardscope: %,.0f rows/s; %.1fx%n", vitess, own, own / vitess);
        }
    }

    /** Rows a second, from when the workflow and its new servers are there. The workflow is then cancelled. */
    private static double copy(
            Steps.Control cluster, String keyspace, int rows, ToLongFunction<Vtctldata.Workflow.Stream> copied)
            throws Exception {
        Steps split = Steps.reshard(cluster, keyspace, "split", "-80,80-", "-40,40-80,80-c0,c0-");
        long start = System.nanoTime();
        await().atMost(Duration.ofMinutes(10))
                .until(() -> split.streams().stream()
                        .allMatch(stream -> stream.getState().equals("Running")
                                && !stream.getPosition().isEmpty()
                                && stream.getCopyStatesCount() == 0));
        double rate = rows * 1e9 / (System.nanoTime() - start);
        assertThat(split.streams().stream().mapToLong(copied).sum()).isEqualTo(rows);
        split.cancel();
        return rate;
    }

    private static long rowsOn(Vtctldata.Workflow.Stream stream, Steps.Control cluster) {
        var request = Vtctldata.ExecuteFetchAsDBARequest.newBuilder()
                .setTabletAlias(stream.getTablet())
                .setQuery("SELECT COUNT(*) FROM account")
                .setMaxRows(1);
        return Long.parseLong(cluster.vtctld()
                .executeFetchAsDBA(request.build())
                .getResult()
                .getRows(0)
                .getValues()
                .toStringUtf8());
    }

    private static void fill(ServerConnection client, int rows) {
        client.update("CREATE TABLE account (id INT PRIMARY KEY, balance BIGINT NOT NULL, note VARCHAR(100))");
        for (int first = 0; first < rows; first += ROWS_PER_INSERT) {
            client.update(IntStream.range(first, Math.min(rows, first + ROWS_PER_INSERT))
                    .mapToObj(id -> "(" + id + ", 0, REPEAT('x', 100))")
                    .collect(joining(",", "INSERT INTO account (id, balance, note) VALUES ", "")));
        }
    }

    private void run(Rig rig, int rows) throws Exception {
        try (ServerConnection client = rig.connect(Rig.KEYSPACE)) {
            fill(client, rows);
        }
        List<CompletableFuture<Long>> writers = IntStream.range(0, WRITERS)
                .mapToObj(seed -> CompletableFuture.supplyAsync(
                        () -> write(rig, new Random(seed), rows),
                        Thread.ofPlatform().daemon()::start))
                .toList();
        Steps split = Steps.reshard(rig, "split", "-80,80-", "-40,40-80,80-c0,c0-");
        long start = System.nanoTime();
        split.await("Running");
        System.out.printf("copy:  %,.0f rows/s%n", rows * 1e9 / (System.nanoTime() - start));
        start = System.nanoTime();
        split.assertNoDifference();
        System.out.printf("vdiff: %,.0f rows/s%n", rows * 1e9 / (System.nanoTime() - start));
        for (int i = 0; i < SWITCHES; i++) {
            longestNanos.set(0);
            String summary = rig.vtctld()
                    .workflowSwitchTraffic(split.switching(i % 2).build())
                    .getSummary();
            Thread.sleep(1000);
            System.out.printf("%s; the longest write took %d ms%n", summary, longestNanos.get() / 1_000_000);
        }
        writing.set(false);
        long writes = writers.stream().mapToLong(CompletableFuture::join).sum();
        assertThat(rig.sql("app", "SELECT CONCAT(COUNT(*), ' ', SUM(balance)) FROM account"))
                .containsExactly(rows + " " + writes);
        System.out.printf("all %,d writes are there%n", writes);
    }

    private long write(Rig rig, Random random, int rows) {
        long writes = 0;
        try (ServerConnection client = rig.connect("app")) {
            for (; writing.get(); writes++) {
                long start = System.nanoTime();
                client.update("UPDATE account SET balance = balance + 1 WHERE id = " + random.nextInt(rows));
                longestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
            }
        }
        return writes;
    }
}
