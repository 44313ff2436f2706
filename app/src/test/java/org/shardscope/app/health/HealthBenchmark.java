package org.shardscope.app.health;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Stopwatch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.cli.Main;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.client.support.FanOut;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.control.LocalCluster;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.wire.ServerConnection;
import vschema.Vschema;

/** Times {@code shardscope health}, in a process of its own with a heap of 256 MB, on a local cluster of two shards with no replicas. */
class HealthBenchmark {
    private static final int TABLES = 1000;
    private static final int ROWS = Integer.getInteger("rows", 10_000_000);

    @TempDir
    Path folder;

    private LocalCluster local;
    private ClusterFacts facts;

    @BeforeEach
    void start() {
        local = LocalCluster.start(ClusterOptions.in(folder).withLayout(2, 0), _ -> {});
        facts = new ClusterFacts(new ClusterClient(
                ClusterAddress.local(endpoint(local.endpoints().mysql()))
                        .withVtctld(endpoint(local.endpoints().vtctld()))));
    }

    private static Endpoint endpoint(Endpoints.Login login) {
        return new Endpoint(login.host(), login.port(), login.user(), login.password());
    }

    @AfterEach
    void stop() {
        facts.client().close();
        local.close();
    }

    private void name(List<String> tables, String vindex) throws ClusterException {
        Vschema.Keyspace before = facts.admin().vschemas().get("shop");
        Vschema.Keyspace.Builder after = before.toBuilder()
                .putVindexes(
                        "by_number",
                        Vschema.Vindex.newBuilder().setType("numeric").build());
        tables.forEach(table -> after.putTables(
                table,
                Vschema.Table.newBuilder()
                        .addColumnVindexes(Vschema.ColumnVindex.newBuilder()
                                .setColumn("id")
                                .setName(vindex))
                        .build()));
        facts.admin().vschemas().replace("shop", before, after.build());
    }

    /** Past the gateway, which would read the whole schema again after each statement. */
    private void onEachPrimary(Function<Integer, List<String>> statements) {
        FanOut.each(List.of(0, 1), shard -> {
            MysqlServer server = local.topology()
                    .shard(new ShardId("shop", shard == 0 ? "-80" : "80-"))
                    .primary()
                    .server();
            try (ServerConnection connection = ServerConnection.open(server.address())) {
                connection.update("USE shop");
                connection.update("SET sql_log_bin = 0, unique_checks = 0");
                statements.apply(shard).forEach(connection::update);
            }
        });
    }

    private JsonNode health(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "health",
                "--dir",
                folder.toString(),
                "--format",
                "json"));
        command.addAll(List.of(arguments));
        Path out = folder.resolve("report.json");
        Stopwatch time = Stopwatch.createStarted();
        Process process = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(folder.resolve("progress.txt").toFile())
                .start();
        Duration processor = Duration.ZERO;
        while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
            processor = process.info().totalCpuDuration().orElse(processor);
        }
        System.out.printf(
                "health %s: %s, of which %s on the processor%n",
                String.join(" ", arguments), time, Words.elapsed(processor));
        return new ObjectMapper().readTree(out.toFile());
    }

    @Test
    void quickChecksOnAThousandTables() throws Exception {
        List<String> tables = IntStream.range(0, TABLES).mapToObj(i -> "t" + i).toList();
        var _ = health();
        onEachPrimary(_ -> tables.stream()
                .map(
                        table -> "CREATE TABLE " + table
                                + " (id INT AUTO_INCREMENT PRIMARY KEY, a INT, b INT, title VARCHAR(40), note TEXT, made DATETIME, KEY a (a), KEY ab (a, b))")
                .toList());
        name(tables, "hash");
        assertThat(health().get("findings").findValuesAsText("check"))
                .filteredOn("redundant-index"::equals)
                .hasSize(TABLES);
    }

    /** MariaDB's seq tables make the rows. Under the numeric vindex, the upper shard begins at 2^63. */
    @Test
    void dataChecksOnTenMillionRows() throws Exception {
        name(List.of("big"), "by_number");
        onEachPrimary(shard -> Stream.of(
                        Stream.of(
                                "CREATE TABLE big (id BIGINT UNSIGNED PRIMARY KEY, email VARCHAR(40) COLLATE utf8mb4_unicode_ci, UNIQUE KEY email (email))"),
                        IntStream.range(0, ROWS / 200_000)
                                .mapToObj(batch ->
                                        "INSERT INTO big SELECT %d * 9223372036854775808 + seq, CONCAT('u%1$d-', LPAD(seq, 9, '0'), '@example.com') FROM seq_%d_to_%d"
                                                .formatted(shard, batch * 100_000 + 1, (batch + 1) * 100_000)),
                        Stream.of("INSERT INTO big VALUES (0, 'U0-000000007@Example.com')")
                                .filter(_ -> shard == 1))
                .flatMap(some -> some)
                .toList());

        assertThat(health("--data", "--only", "shop.big").get("findings"))
                .filteredOn(finding -> finding.get("severity").asText().equals("critical"))
                .map(finding -> finding.get("check").asText() + " "
                        + finding.get("evidence").size())
                .containsExactly("misplaced-rows 1", "duplicate-keys 1");
    }
}
