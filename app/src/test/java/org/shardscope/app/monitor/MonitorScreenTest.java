package org.shardscope.app.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import javafx.scene.control.MenuButton;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.connections.ConnectionIdentity;
import org.shardscope.app.connections.secret.Keychain;
import org.shardscope.app.connections.secret.Vault;
import org.shardscope.app.monitor.fake.FakeVitess;
import org.shardscope.app.monitor.fake.Simulation;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.history.Selection;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.Labels;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.app.ui.Tasks;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.admin.replication.Tablets;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.testfx.util.WaitForAsyncUtils;

/** The screen in a real window, on simulated tablets, on a cluster of which only vtgate is known, and on a plain server. */
@ExtendWith(SampleCluster.class)
class MonitorScreenTest {
    @TempDir
    private Path folder;

    private static ScreenWindow open(ClusterConnection connection) throws TimeoutException {
        return new ScreenWindow(
                connection, context -> new MonitorScreen(context, new Vault(Keychain.NONE), (_, _, _) -> {}));
    }

    static void choose(ScreenWindow window, String menu, String item) {
        window.robot()
                .interact(() -> window.robot().lookup(menu).queryAs(MenuButton.class).getItems().stream()
                        .filter(candidate -> candidate.getText().startsWith(item))
                        .findFirst()
                        .orElseThrow()
                        .fire());
    }

    /** The small, untimed form of {@code MonitorBenchmark}. */
    @Test
    void findsTheHotShardAndTheLaggingReplicaAmongTabletsThatHang() throws Exception {
        try (FakeVitess vitess = new FakeVitess(Simulation.places(20), new Simulation())) {
            ClusterConnection connection = FakeVitess.connect(vitess.port(), folder);
            try (var _ = connection.client();
                    ScreenWindow window = open(connection)) {
                Labels labels = window.labels();
                labels.await("#serving-tablets", "18 of 20");
                labels.await(".tile-remark", "[\\d,]+ on 18 of 20 tablets");
                assertThat(labels.texts("#total-qps")).containsExactly("no data");
                labels.await(".finding-detail", "lag is 12 s on zone1-0000000005, over the threshold of 5 s.");

                window.press("Heat map");
                labels.await("#hottest", "sim0/00-05 is hottest.*");
                window.press("Metrics");
                labels.await(".panel-title", "threads_running");
                window.press("Load");
                labels.await(".legend-key", "05-0a");

                Subject lagging = new Subject("sim0", "05-0a", "");
                window.robot()
                        .interact(() -> window.robot()
                                .lookup("#scope-shard")
                                .<Subject>queryComboBox()
                                .setValue(lagging));
                labels.await("#worst-lag", "12.00 s");
                labels.await(".legend-key", "zone1-4 primary");
                labels.await("#serving-tablets", "4 of 4");
                exportsWhatItShows(window);
            }
        }
    }

    private void exportsWhatItShows(ScreenWindow window) throws Exception {
        Path csv = folder.resolve("lag.csv");
        window.dialogs().choose(csv);
        choose(window, "#export", "Figures");
        WaitForAsyncUtils.waitFor(
                60,
                TimeUnit.SECONDS,
                () -> Files.exists(csv)
                        && Files.size(csv) > 0
                        && new String(Files.readAllBytes(csv), UTF_8)
                                .contains("\"zone1-0000000005\",\"lag\",12,12,12,"));
        window.dialogs().choose(folder.resolve("none").resolve("lag.png"));
        choose(window, "#export", "Picture");
        WaitForAsyncUtils.waitFor(
                60, TimeUnit.SECONDS, () -> !window.dialogs().errors().isEmpty());
        assertThat(window.dialogs().errors()).singleElement().asString().contains("not exported", "none");
    }

    @Test
    void explainsAMomentOfAnEarlierRunAndSavesItsPicture() throws Exception {
        long anHourAgo = System.currentTimeMillis() - 3_600_000;
        Subject shard = new Subject("sim0", "00-05", "");
        Reason reason = new Reason("purge", true, new Reason.Over("lag", 21.5, 5, "zone1-0000000002"));
        try (History history = new History(folder)) {
            history.add(
                    new Frame(
                            new Interval(anHourAgo - 1000, anHourAgo),
                            Map.of(shard, new Readings(Map.of(Measure.LAG, Figure.of(21.5)), List.of(reason)))),
                    List.of(new Event(anHourAgo, shard, Event.Kind.REPARENT, "It was reparented.")));
        }
        Path png = folder.resolve("charts.png");
        try (FakeVitess vitess = new FakeVitess(Simulation.places(4), new Simulation())) {
            ClusterConnection connection = FakeVitess.connect(vitess.port(), folder);
            try (var _ = connection.client();
                    ScreenWindow window = open(connection)) {
                window.labels().await("#serving-tablets", "4 of 4");
                choose(window, "#span", "6 h");
                window.labels().await(".legend-key", "Reparent");
                window.press("Events");
                window.labels().await(".event-text", ".*It was reparented.");
                window.robot()
                        .interact(() -> window.robot()
                                .lookup("#events")
                                .queryListView()
                                .getSelectionModel()
                                .selectLast());
                window.press("Why throttled");
                window.labels()
                        .await(".finding-detail", "lag is 21.5 s on zone1-0000000002, over the threshold of 5 s.");
                window.dialogs().choose(png);
                choose(window, "#export", "Picture");
            }
        }
        BufferedImage picture = ImageIO.read(png.toFile());
        assertThat(IntStream.range(0, picture.getHeight())
                        .map(y -> picture.getRGB(100, y))
                        .distinct()
                        .count())
                .isGreaterThan(5);
    }

    @Test
    void withOnlyVtgateItChartsItsLoadAndSaysWhatIsMissing(ClusterConnection cluster) throws Exception {
        ClusterAddress address = ClusterAddress.vitess(cluster.client().gateway())
                .withGatewayHttp(cluster.client().address().gatewayHttp().getFirst());
        ClusterConnection connection = Connections.to(address, folder);
        try (var _ = connection.client();
                ScreenWindow window = open(connection)) {
            window.labels().await("#monitor-limits", "Only vtgate is watched.*Missing: the throttler's.*");
            window.labels().await("#serving-tablets", "4 of 4");
            window.labels().await(".tile-remark", "through vtgate");
            window.labels().await("#worst-lag", "[\\d.]+ s");
            assertThat(window.labels().texts("#throttler-state")).containsExactly("Unknown");
        }
    }

    @Test
    void aStoppedReplicaIsSeenWithoutTheTabletsPages(ClusterConnection cluster) throws Exception {
        Shard shard = cluster.topology().read().shards().getFirst();
        Tablet replica = shard.replicas().getFirst();
        ClusterConnection gatewayOnly =
                Connections.to(ClusterAddress.vitess(cluster.client().gateway()), folder);
        ClusterConnection withVtctld = new ClusterConnection(
                new ConnectionIdentity("test", "Staging", false, folder),
                new ClusterClient(cluster.client().address()),
                new ClusterConnection.Survey(
                        cluster.topology().current(), Map.of(ClusterPart.TABLET_HTTP, "Out of reach.")),
                Optional.empty());
        Tablets tablets = new Tablets(cluster.client());
        tablets.stopReplication(replica);
        try (var _ = gatewayOnly.client();
                var _ = withVtctld.client()) {
            for (ClusterConnection connection : List.of(gatewayOnly, withVtctld)) {
                connection.setReadOnly(true);
                try (ScreenWindow window = open(connection)) {
                    window.labels().await("#worst-lag", "[\\d.]+ s  ·  1 stopped");
                    window.labels()
                            .await(
                                    ".finding-headline",
                                    "Replication is stopped on %s of %s".formatted(replica.alias(), shard.id()));
                }
            }
        } finally {
            tablets.startReplication(replica);
        }
    }

    @Test
    void recordsWhileItIsNotShown(ClusterConnection cluster) throws Exception {
        ClusterConnection connection = Connections.production(cluster, folder);
        long began = System.currentTimeMillis();
        Tasks tasks = Tasks.inline();
        try (var _ = connection.client();
                Recording recording =
                        new Recording(connection, new Vault(Keychain.NONE), tasks, (_, _, _) -> {}, _ -> {})) {
            WaitForAsyncUtils.waitFor(
                    60,
                    TimeUnit.SECONDS,
                    () -> recording.history().read(new Interval(began, began + 120_000), Selection.ALL).stream()
                            .anyMatch(frame ->
                                    frame.figure(Subject.CLUSTER, Measure.LAG).known()));
        }
        try (History history = new History(folder)) {
            assertThat(history.read(new Interval(began, began + 120_000), Selection.ALL))
                    .anyMatch(
                            frame -> frame.figure(Subject.CLUSTER, Measure.LAG).known());
        }
    }
}
