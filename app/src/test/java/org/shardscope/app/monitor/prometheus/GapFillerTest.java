package org.shardscope.app.monitor.prometheus;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.history.Selection;
import org.shardscope.app.monitor.sampling.Sampler;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.client.Prometheus;
import org.shardscope.client.PrometheusAddress;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Worker;
import org.shardscope.client.tablet.StatementKind;

/** With a real Prometheus, which scrapes the sample cluster. Without one on the PATH it is skipped. */
@ExtendWith(SampleCluster.class)
class GapFillerTest {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    @Test
    void aGapGetsWhatTheMonitorItselfRecorded(ClusterConnection sample, @TempDir Path folder) throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Process prometheus = start(sample, folder, port);
        ClusterConnection connection = Connections.to(
                sample.client()
                        .address()
                        .withPrometheus(
                                new PrometheusAddress(URI.create("http://127.0.0.1:" + port), "", Optional.empty())),
                folder);
        try (var _ = connection.client();
                History witness = new History(folder.resolve("witness"));
                History history = new History(folder.resolve("filled"));
                SqlSession session = sample.client().openSession("shop");
                var _ = Sampler.start(connection, each -> witness.add(each.frame(), List.of()));
                var _ = Worker.repeating(
                        "load", Duration.ofMillis(20), () -> session.query("SELECT COUNT(*) FROM shop.customer"))) {
            Prometheus server = Prometheus.of(connection.client()).orElseThrow();
            await().atMost(LIMIT)
                    .ignoreExceptions()
                    .until(() ->
                            server.at("count_over_time(vttablet_uptime[1m]) >= 12", System.currentTimeMillis(), LIMIT)
                                            .size()
                                    == 4);

            long opened = System.currentTimeMillis();
            history.add(new Frame(new Interval(opened, opened + 1), Map.of()), List.of());
            Interval before = new Interval(opened - 10_000, opened);
            try (GapFiller filler = new GapFiller(connection, server, history)) {
                await().atMost(LIMIT)
                        .until(() -> !history.read(before, Selection.ALL).isEmpty());
                assertThat(filler.problem()).isEmpty();
            }
            Frame filled = history.read(before, Selection.ALL).getLast();
            assertThat(filled.filled()).isTrue();
            assertThat(filled.time()).isEqualTo(before);

            // Prometheus's window ends at each tablet's last scrape, up to a second before.
            await().atMost(LIMIT)
                    .until(() -> !witness.read(new Interval(opened, opened + 60_000), Selection.ALL)
                            .isEmpty());
            List<Frame> recorded = witness.read(new Interval(before.start() - 500, before.end() - 500), Selection.ALL);
            for (Subject subject : List.of(
                    Subject.CLUSTER,
                    Subject.of(sample.topology().current().shards().getLast()))) {
                double qps = recorded.stream()
                        .filter(frame -> frame.figure(subject, Measure.QPS).known())
                        .mapToDouble(frame -> frame.figure(subject, Measure.QPS).mean())
                        .average()
                        .orElseThrow();
                assertThat(filled.figure(subject, Measure.QPS).mean())
                        .isPositive()
                        .isCloseTo(qps, withinPercentage(25));
                assertThat(filled.figure(subject, Measure.qpsOf(StatementKind.SELECT))
                                .mean())
                        .isEqualTo(filled.figure(subject, Measure.QPS).mean());
                assertThat(filled.figure(subject, Measure.LATENCY).mean()).isBetween(1e-5, 1.0);
                assertThat(filled.figure(subject, Measure.ERRORS).mean()).isZero();
                assertThat(filled.figure(subject, Measure.THROTTLED).high()).isZero();
            }
        } finally {
            prometheus.destroyForcibly().waitFor();
        }
    }

    private static Process start(ClusterConnection sample, Path folder, int port) throws IOException {
        Path settings = Files.writeString(folder.resolve("prometheus.yml"), """
                global: {scrape_interval: 1s}
                scrape_configs: [{job_name: vitess, static_configs: [{targets: [%s]}]}]
                """.formatted(Stream.concat(
                        sample.topology().current().tablets().stream()
                                .map(tablet -> tablet.http().orElseThrow()),
                        sample.client().address().gatewayHttp().stream())
                .map(root -> "'" + root.getAuthority() + "'")
                .collect(joining(", "))));
        try {
            return new ProcessBuilder(
                            "prometheus",
                            "--config.file=" + settings,
                            "--storage.tsdb.path=" + folder.resolve("data"),
                            "--web.listen-address=127.0.0.1:" + port)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException _) {
            return Assumptions.abort("Prometheus is not installed");
        }
    }
}
