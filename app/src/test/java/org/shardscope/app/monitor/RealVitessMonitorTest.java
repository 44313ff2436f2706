package org.shardscope.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import javafx.scene.image.Image;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.secret.Keychain;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.Samples;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.KeptThrottler;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.picture.Png;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.replication.Tablets;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.testfx.util.WaitForAsyncUtils;
import vtctldata.Vtctldata;

/** Watches the cluster that the environment names. */
class RealVitessMonitorTest {
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final double THRESHOLD = 2;

    private final List<String> notified = new CopyOnWriteArrayList<>();

    private ClusterConnection connection;
    private ClusterClient client;

    @TempDir
    private Path folder;

    @BeforeEach
    void connect() throws ClusterException {
        connection = Connections.realVitess(folder);
        client = connection.client();
    }

    @AfterEach
    void disconnect() {
        if (client != null) {
            client.close();
        }
    }

    @Test
    void readsEveryTabletsLoadAndThrottler() throws Exception {
        assumeTrue(client.hasVtctld());
        try (Samples samples = new Samples(connection)) {
            Sample sample = samples.await(
                    next -> next.frame().figure(Subject.CLUSTER, Measure.QPS).known()
                            && next.frame().figure(Subject.CLUSTER, Measure.LAG).known());
            assertThat(sample.tablets())
                    .extracting(tablet -> tablet.subject().tablet())
                    .containsExactlyInAnyOrderElementsOf(connection.topology().current().tablets().stream()
                            .map(Tablet::alias)
                            .toList());
            assertThat(sample.tablets()).extracting(TabletState::problem).containsOnly("");
        }
    }

    @Test
    void readsLagThroughVtgateAlone() throws Exception {
        ClusterConnection gateway = Connections.to(ClusterAddress.vitess(client.gateway()), folder);
        gateway.setReadOnly(true);
        try (var _ = gateway.client();
                Samples samples = new Samples(gateway)) {
            Sample sample = samples.await(
                    next -> !next.tablets().isEmpty() && next.problem().isEmpty());
            assertThat(sample.frame().figure(Subject.CLUSTER, Measure.LAG).known())
                    .isTrue();
        }
    }

    @Test
    void drawsLagAndAlertsOnAStoppedReplicaWithTheThrottlerOff() throws Exception {
        Shard shard = scratchShard();
        Tablet replica = shard.replicas().getFirst();
        String stall = "Replication is stopped on %s of %s".formatted(replica.alias(), shard.id());
        ClusterConnection gateway = Connections.to(ClusterAddress.vitess(client.gateway()), folder.resolve("gateway"));
        try (ClusterClient operator = new ClusterClient(client.address());
                var _ = throttler(operator, shard, false);
                var _ = gateway.client();
                Samples throughVtgate = new Samples(gateway);
                ScreenWindow window = open(shard)) {
            window.labels().await("#throttler-state", "Off");
            window.labels().await("#worst-lag", "[\\d.]+ s");
            window.labels().await(".label", "From (the servers|heartbeats).*");
            await().atMost(LIMIT).until(() -> drawnLag(window, shard).length >= 5);

            Tablets tablets = new Tablets(operator);
            tablets.stopReplication(replica);
            try {
                long stoppedAt = System.nanoTime();
                await().atMost(LIMIT).until(() -> notified.stream().anyMatch(text -> text.contains(stall)));
                System.out.println(
                        "The alert came after " + Words.elapsed(Duration.ofNanos(System.nanoTime() - stoppedAt)));
                window.labels().await("#worst-lag", "(?i).*stopped");
                window.labels().await(".table-cell", "Replication is stopped");
                window.labels().await(".finding-headline", stall);
                window.robot()
                        .interact(() -> window.robot()
                                .lookup("#scope-keyspace")
                                .<Subject>queryComboBox()
                                .setValue(Subject.CLUSTER));
                window.labels().await(".label", "All  ·.*");
                window.labels().await("#worst-lag", "(?i).*stopped");
                picture(window, "stopped");
                window.press("Events");
                window.labels().await(".event-text", ".*" + stall + ".");
                throughVtgate.await(
                        sample -> !sample.frame().stalls(Subject.of(shard)).isEmpty());
            } finally {
                tablets.startReplication(replica);
            }
            window.labels().await(".event-text", ".*Replication runs again.*");
            picture(window, "resumed");
        }
    }

    @Test
    void drawsTheSawtoothOfWritersThatObeyTheThrottler() throws Exception {
        Shard shard = scratchShard();
        // Before 21 a throttler has heartbeats, and so a lag, only by a flag.
        assumeTrue(
                !tabletVariable(shard, "BuildVersion").matches("\"(1\\d|20)\\..*")
                        || tabletVariable(shard, "cmdline").contains("heartbeat"),
                "Its tablets cannot write heartbeats");
        try (ClusterClient operator = new ClusterClient(client.address());
                var _ = throttler(operator, shard, true);
                ObedientWriters writers =
                        new ObedientWriters(operator, shard, Duration.ofSeconds(2 * (long) THRESHOLD));
                ScreenWindow window = open(shard)) {
            window.labels().await(".tile-remark", "threshold 2 s");
            writers.start();
            window.labels().await(".finding-detail", "lag is [\\d.]+ s.*, over the threshold of 2 s.");
            await().atMost(LIMIT).pollInterval(Duration.ofSeconds(2)).untilAsserted(() -> {
                writers.throwIfFailed();
                assertThat(Teeth.count(drawnLag(window, shard), THRESHOLD, THRESHOLD / 2))
                        .isGreaterThanOrEqualTo(3);
            });
            assertThat(writers.refusals()).isPositive();
            window.labels().await(".label", "From heartbeats.*");
            picture(window, "sawtooth");
        }
    }

    @Test
    void marksASchemaChangeAndAKill() throws Exception {
        Shard shard = scratchShard();
        Tablet primary = shard.primary().orElseThrow();
        try (ClusterClient operator = new ClusterClient(client.address());
                SqlSession session = operator.openSession(shard.keyspace());
                ScreenWindow window = open(shard)) {
            window.press("Events");
            await().atMost(LIMIT).until(() -> drawnLag(window, shard).length >= 5);
            session.execute("CREATE TABLE shardscope_monitor_event (id INT PRIMARY KEY)", 0);
            try {
                window.labels().await(".event-text", ".*The schema of .* changed: added .*shardscope_monitor_event.*");
            } finally {
                session.execute("DROP TABLE shardscope_monitor_event", 0);
            }
            // The server counts a KILL that finds no such connection too.
            var kill = Vtctldata.ExecuteFetchAsDBARequest.newBuilder()
                    .setTabletAlias(Wire.alias(primary.alias()))
                    .setQuery("KILL 4000000000")
                    .build();
            assertThatThrownBy(() -> operator.vtctld().call(stub -> stub.executeFetchAsDBA(kill)))
                    .hasMessageContaining("Unknown thread id");
            window.labels().await(".event-text", ".* ran \\d+ KILL statements?.");
            picture(window, "events");
        }
    }

    /** Needs a keyspace that nothing else writes to. */
    @Test
    void watchingWritesNothingEvenWithTheThrottlerOn() throws Exception {
        Shard shard = scratchShard();
        assumeFalse(tabletVariable(shard, "cmdline").matches(".*heartbeat.enable.*"), "Its heartbeats never rest");
        ClusterConnection gateway = Connections.to(ClusterAddress.vitess(client.gateway()), folder.resolve("gateway"));
        try (ClusterClient operator = new ClusterClient(client.address());
                var _ = throttler(operator, shard, true);
                var _ = gateway.client()) {
            AtomicReference<List<Object>> last = new AtomicReference<>(List.of());
            await().atMost(LIMIT)
                    .pollInterval(Duration.ofSeconds(4))
                    .until(() -> writes(shard).equals(last.getAndSet(writes(shard))));
            try (ScreenWindow window = open(shard);
                    Samples throughVtgate = new Samples(gateway)) {
                long until = System.currentTimeMillis() + 25_000;
                throughVtgate.await(sample -> sample.time() > until);
                window.labels().await("#worst-lag", "0.00 s");
                assertThat(writes(shard)).isEqualTo(last.get());
            }
        }
    }

    private Shard scratchShard() {
        return connection
                .topology()
                .current()
                .keyspace(Connections.unshardedScratchKeyspace())
                .orElseThrow()
                .servingShards()
                .getFirst();
    }

    /** On the read-only connection, showing the shard's keyspace. */
    private ScreenWindow open(Shard shard) throws Exception {
        ScreenWindow window = new ScreenWindow(
                connection,
                context -> new MonitorScreen(context, new Vault(Keychain.NONE), (_, text, _) -> notified.add(text)));
        window.labels().await("#serving-tablets", "\\d+ of \\d+");
        window.robot()
                .interact(() -> window.robot()
                        .lookup("#scope-keyspace")
                        .<Subject>queryComboBox()
                        .setValue(Subject.ofKeyspace(shard.keyspace())));
        MonitorScreenTest.choose(window, "#span", "1 min");
        return window;
    }

    /** The points of the shard's line on the lag chart, by way of its export. */
    private double[] drawnLag(ScreenWindow window, Shard shard) throws Exception {
        Path csv = folder.resolve("lag.csv");
        Files.deleteIfExists(csv);
        window.dialogs().choose(csv);
        MonitorScreenTest.choose(window, "#export", "Figures");
        await().atMost(LIMIT).until(() -> Files.exists(csv));
        return Files.readAllLines(csv).stream()
                .map(line -> line.replace("\"", "").split(",", -1))
                .filter(cells -> cells[2].equals(shard.id()) && cells[3].equals("lag") && !cells[6].isEmpty())
                .mapToDouble(cells -> Double.parseDouble(cells[6]))
                .toArray();
    }

    /** Saved only if {@code -Dpictures} names a folder. */
    private static void picture(ScreenWindow window, String name) throws IOException {
        String pictures = System.getProperty("pictures");
        if (pictures != null) {
            Image image = WaitForAsyncUtils.waitFor(
                    WaitForAsyncUtils.asyncFx(() -> window.stage().getScene().snapshot(null)));
            ImageIO.write(
                    Png.pixels(image),
                    "png",
                    Path.of(pictures, "monitor-" + name + ".png").toFile());
        }
    }

    private String tabletVariable(Shard shard, String variable) throws Exception {
        return client.http()
                .get(shard.primary().orElseThrow(), "/debug/vars", LIMIT)
                .json()
                .path(variable)
                .toString();
    }

    /** Switches the keyspace's throttler, and on closing puts its settings back. */
    private static KeptThrottler throttler(ClusterClient operator, Shard shard, boolean on) throws ClusterException {
        return KeptThrottler.of(operator, shard.keyspace()).set(on, THRESHOLD, "");
    }

    private List<Object> writes(Shard shard) throws Exception {
        Tablet primary = shard.primary().orElseThrow();
        var request = Vtctldata.ShardReplicationPositionsRequest.newBuilder()
                .setKeyspace(shard.keyspace())
                .setShard(shard.name())
                .build();
        return List.of(
                client.tablets().vars(primary).heartbeatWrites().orElseThrow(),
                client.vtctld()
                        .call(stub -> stub.shardReplicationPositions(request))
                        .getReplicationStatusesOrThrow(primary.alias())
                        .getPosition());
    }
}
