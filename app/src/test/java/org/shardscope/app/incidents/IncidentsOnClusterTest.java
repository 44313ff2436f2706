package org.shardscope.app.incidents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.cli.Main;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.incidents.session.LockNode;
import org.shardscope.app.testing.CommandRun;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ReadOnlyException;
import org.shardscope.client.admin.activity.TabletChannel;
import org.shardscope.client.admin.activity.WaitKind;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.sql.WatchQuery;

@ExtendWith(SampleCluster.class)
class IncidentsOnClusterTest {
    @TempDir
    Path data;

    /** One drill, seen by a window's recorder and by the command at once. */
    @Test
    void theDrillIsNamedKilledRecordedAndReported(ClusterConnection cluster) throws Exception {
        String keyspace =
                cluster.topology().current().mainKeyspace().orElseThrow().name();
        var vschema = new VSchemas(cluster.client()).get(keyspace);
        List<JsonNode> posted = new CopyOnWriteArrayList<>();
        HttpServer hook =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
                    posted.add(new ObjectMapper().readTree(exchange.getRequestBody()));
                    exchange.sendResponseHeaders(204, -1);
                    exchange.close();
                });
        hook.start();
        Path out = data.resolve("recorded");
        Path endpoints = cluster.local().orElseThrow().endpointsFile();
        Process command = record(
                "--endpoints",
                endpoints.toString(),
                "--out",
                out.toString(),
                "--webhook",
                "http://127.0.0.1:" + hook.getAddress().getPort() + "/");
        ClusterConnection connection = Connections.production(cluster, data.resolve("window"));
        try (var _ = connection.client();
                BufferedReader lines = command.inputReader();
                Watching watching = new Watching(connection)) {
            assertThat(lines.readLine()).startsWith("Recording");
            CommandRun second = CommandRun.of("record", "--endpoints", endpoints, "--out", out);
            assertThat(second.err()).contains("Another Shardscope is recording");

            var drill = CompletableFuture.supplyAsync(
                    () -> AuditLog.of(cluster)
                            .run(IncidentDrill.action(cluster.client(), keyspace, IncidentDrill.LONGEST), _ -> {}),
                    Thread::startVirtualThread);
            LockNode root = watching.blocker(4);
            assertThat(root.seen().statement().orElseThrow().text())
                    .containsIgnoringCase("update shardscope_drill_account");
            assertThat(root.seen().statement().orElseThrow().tag()).isEqualTo("billing");
            assertThat(root.waiters())
                    .extracting(waiter -> waiter.seen().session().state())
                    .contains(WaitKind.ROW_LOCK, WaitKind.METADATA_LOCK);
            await().atMost(Watching.PATIENCE)
                    .until(() -> report(out).at("/blockers/0/waiters").asInt() == 4 && !posted.isEmpty());

            assertThat(watching.kill(root.seen()).done()).isFalse();
            connection.setReadOnly(false);
            assertThat(watching.kill(root.seen()).done()).isTrue();
            assertThat(drill.get().message()).contains("have ended");
            assertThat(watching.until(_ -> true).limitations()).isEmpty();
            command.toHandle().destroy();
            assertThat(command.waitFor()).isZero();
        } finally {
            command.destroyForcibly();
            hook.stop(0);
        }
        assertThat(new VSchemas(cluster.client()).get(keyspace)).isEqualTo(vschema);
        assertThat(posted.getFirst().path("message").asText()).startsWith("Blocker");

        JsonNode report = report(out);
        assertThat(report.at("/blockers/0/lastStatement").asText()).contains("balance - ?");
        assertThat(report.at("/blockers/0/tablet").asText()).startsWith("local-");
        assertThat(report.path("alerts"))
                .anyMatch(alert -> alert.path("message").asText().startsWith("Blocker"));
        assertThat(report.path("queries"))
                .filteredOn(query ->
                        query.path("text").asText().toLowerCase(Locale.ROOT).contains("sha2"))
                .singleElement()
                .satisfies(scatter -> {
                    assertThat(scatter.path("rowsExamined").asLong()).isGreaterThanOrEqualTo(20_000);
                    assertThat(scatter.path("secondsByShard")).hasSize(2);
                });
        assertThat(report.toString()).doesNotContain("abcdef", WatchQuery.MARK, "heartbeat");
        assertThat(CommandRun.of("report", out).out())
                .contains("<h2>Blockers</h2>", "shardscope_drill_account")
                .doesNotContain("<script", "http:", "https:");
    }

    private static Process record(String... arguments) throws IOException {
        List<String> line = new ArrayList<>(List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:TieredStopAtLevel=1",
                Main.class.getName(),
                "record"));
        line.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(line).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return builder.start();
    }

    private static JsonNode report(Path folder) throws IOException {
        return new ObjectMapper()
                .readTree(CommandRun.of("report", folder, "--format", "json").out());
    }

    @Test
    void aTabletRunsOnlyTheStatementsThatWatchIt(ClusterConnection cluster) throws Exception {
        String alias = cluster.topology()
                .current()
                .shards()
                .getFirst()
                .primary()
                .orElseThrow()
                .alias();
        String smuggled = WatchQuery.DIGEST_TEXTS.sql() + "'a') OR SLEEP(1) IN ('b') LIMIT " + WatchQuery.MOST_ROWS;
        ClusterConnection readOnly = Connections.production(cluster, data);
        try (ClusterClient client = readOnly.client()) {
            assertThatThrownBy(() -> new TabletChannel(client, alias, Watching.PATIENCE).read(smuggled))
                    .isInstanceOf(ReadOnlyException.class);
        }
        TabletChannel tablet = new TabletChannel(cluster.client(), alias, Watching.PATIENCE);
        assertThatThrownBy(() -> tablet.read("SELECT 1")).hasMessageContaining("only through its gateway");
        assertThat(cluster.client()
                        .address()
                        .gatewayHttp()
                        .getFirst()
                        .resolve("/debug/table_locks")
                        .toURL()
                        .openConnection()
                        .getHeaderField(0))
                .contains("403");
        assertThatThrownBy(() -> tablet.kill(999_999)).hasMessageContaining("no client of the gateway");
    }

    @Test
    void wrongArgumentsAreNamed() {
        assertThat(CommandRun.of("report", data.resolve("none")).err()).contains("no recording");
        assertThat(CommandRun.of("report", data, "--from", "yesterday").exitCode())
                .isEqualTo(2);
        assertThat(CommandRun.of("report", data, "--from", "1h", "--to", "2h").err())
                .contains("--from must be before --to");
        assertThat(CommandRun.of("record", "--out", data, "--webhook", "hooks").err())
                .contains("starts with https://");
        assertThat(data).isEmptyDirectory();
    }
}
