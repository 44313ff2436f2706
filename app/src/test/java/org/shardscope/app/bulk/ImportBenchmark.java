package org.shardscope.app.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.cli.Main;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;

/** Times {@code shardscope import} in a small heap beside the mysql client's restore of the same rows. */
class ImportBenchmark {
    private static final int ROWS = Integer.getInteger("rows", 1_000_000);
    private static final int ROWS_IN_A_DUMPS_INSERT = 8_000;

    @TempDir
    private Path folder;

    @Test
    void onAPlainServer() throws Exception {
        try (ScratchServer server = new ScratchServer(folder.resolve("server"));
                ClusterClient client = new ClusterClient(ClusterAddress.plainServer(server.endpoint()))) {
            compare(
                    client,
                    ScratchServer.DATABASE,
                    "--host",
                    server.endpoint().address(),
                    "--user",
                    server.endpoint().user());
        }
    }

    @Test
    @ExtendWith(SampleCluster.class)
    void onTheLocalCluster(ClusterConnection cluster) throws Exception {
        compare(
                cluster.client(),
                "shop",
                "--endpoints",
                cluster.local().orElseThrow().endpointsFile().toString());
    }

    private void compare(ClusterClient client, String keyspace, String... connection) throws Exception {
        Path csv = folder.resolve("rows.csv");
        Path dump = folder.resolve("rows.sql");
        write(csv, dump, ROWS / 20);
        Endpoint gateway = client.gateway();
        try (ScratchTables tables = new ScratchTables(client, keyspace, "sale")) {
            tables.run(
                    "CREATE TABLE sale (id BIGINT PRIMARY KEY, customer INT NOT NULL, email VARCHAR(60), total DECIMAL(10,2), placed DATETIME, note TEXT, KEY (customer))");
            tables.shard("""
                    {"vindexes": {"sale_hash": {"type": "xxhash"}}, "tables": {"sale": {"column_vindexes": [{"column": "id", "name": "sale_hash"}]}}}""");
            ProcessBuilder restore = new ProcessBuilder(
                            "mysql",
                            "-h",
                            gateway.host(),
                            "-P",
                            Integer.toString(gateway.port()),
                            "-u",
                            gateway.user(),
                            keyspace)
                    .redirectInput(dump.toFile());
            ProcessBuilder load = new ProcessBuilder(
                    ProcessHandle.current().info().command().orElseThrow(),
                    "@../scripts/jvm-options",
                    "-Xms48m",
                    "-Xmx48m",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Main.class.getName(),
                    "import",
                    "--keyspace",
                    keyspace,
                    "--table",
                    "sale",
                    csv.toString());
            load.command().addAll(List.of(connection));
            for (ProcessBuilder program : List.of(restore, load)) {
                program.environment()
                        .putAll(Map.of("MYSQL_PWD", gateway.password(), "SHARDSCOPE_PASSWORD", gateway.password()));
            }
            // A few rows first, so that neither meets a cold gateway.
            assertThat(restore.start().waitFor()).isZero();
            write(csv, dump, ROWS);
            for (ProcessBuilder program : List.of(restore, load)) {
                tables.run("TRUNCATE sale");
                Duration serversBefore = serversCpu();
                Stopwatch time = Stopwatch.createStarted();
                Process process = program.redirectErrorStream(true).start();
                Duration cpu = Duration.ZERO;
                while (!process.waitFor(Duration.ofMillis(100))) {
                    cpu = process.info().totalCpuDuration().orElse(cpu);
                }
                String said = new String(process.getInputStream().readAllBytes(), UTF_8);
                System.out.printf(
                        "%s into %s: %s, with %s of its own CPU and %s of the servers'%n",
                        program.command().contains("import") ? "Import" : "Restore",
                        keyspace,
                        time,
                        Words.elapsed(cpu),
                        Words.elapsed(serversCpu().minus(serversBefore)));
                assertThat(tables.value("SELECT COUNT(*) FROM sale")).as(said).isEqualTo(Integer.toString(ROWS));
            }
        }
    }

    /** The gateway runs in this process, and the servers under it. */
    private static Duration serversCpu() {
        return Stream.concat(
                        Stream.of(ProcessHandle.current()),
                        ProcessHandle.current().descendants())
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    private static void write(Path csv, Path dump, int count) throws IOException {
        Random random = new Random(1);
        try (BufferedWriter rows = Files.newBufferedWriter(csv);
                BufferedWriter sql = Files.newBufferedWriter(dump)) {
            rows.write("id,customer,email,total,placed,note\n");
            for (int id = 1; id <= count; id++) {
                String row = id + "," + random.nextInt(50_000) + ",'user" + id + "@example.com'," + random.nextInt(900)
                        + "." + (10 + id % 90) + ",'2025-0" + (1 + id % 9) + "-" + (10 + id % 19) + " 12:"
                        + (10 + id % 50) + ":00','Leave it at door " + id % 999 + ", please'";
                rows.write(row.replace('\'', '"') + "\n");
                sql.write((id % ROWS_IN_A_DUMPS_INSERT == 1 ? ";\nINSERT INTO sale VALUES (" : ",(") + row + ")");
            }
        }
    }
}
