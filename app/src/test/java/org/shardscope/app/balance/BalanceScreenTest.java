package org.shardscope.app.balance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javafx.scene.control.ButtonBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.LocalClusterSource;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Shard;
import org.testfx.util.WaitForAsyncUtils;

@ExtendWith(SampleCluster.class)
class BalanceScreenTest {
    private static void press(ScreenWindow window, String query) {
        window.robot()
                .interact(() -> window.robot()
                        .from(window.stage().getScene().getRoot())
                        .lookup(query)
                        .match(ButtonBase.class::isInstance)
                        .queryAs(ButtonBase.class)
                        .fire());
    }

    private static void propose(ScreenWindow window) {
        window.labels().await(".key-segment", "-80");
        press(window, "-80");
        press(window, "Find a split point");
        window.labels().await("#proposal-title", "Split -80 into -\\w+ and \\w+-80");
    }

    @Test
    void oneClickSplitsTheLocalShard(@TempDir Path folder) throws Exception {
        ClusterSource source = new LocalClusterSource(folder);
        try (AutoCloseable _ = source::close) {
            ClusterConnection cluster = source.open(_ -> {});
            List<List<String>> before = lines(cluster);
            try (ScreenWindow window = new ScreenWindow(cluster, BalanceScreen::new)) {
                propose(window);
                window.dialogs().answer(true);
                press(window, "#apply-split");
                WaitForAsyncUtils.waitFor(
                        5,
                        TimeUnit.MINUTES,
                        () -> window.labels().texts(".activity-state").stream()
                                .anyMatch(state -> !state.equals("Running")));
                assertThat(window.labels().texts(".activity-message"))
                        .singleElement()
                        .asString()
                        .contains("serve in the place of -80");
                window.labels().await(".key-segment", "\\w+-80");
            }
            assertThat(cluster.client().topology().shards()).hasSize(3).allMatch(Shard::serving);
            assertThat(lines(cluster)).isEqualTo(before);
        }
    }

    private static List<List<String>> lines(ClusterConnection cluster) throws Exception {
        try (SqlSession session = cluster.client().openSession("shop")) {
            return session.query("SELECT * FROM order_line ORDER BY order_id, line_no")
                    .rows();
        }
    }

    @Test
    void onVitessItOnlyProposes(ClusterConnection cluster, @TempDir Path folder) throws Exception {
        ClusterConnection asVitess = Connections.asVitess(cluster, folder);
        try (var _ = asVitess.client();
                ScreenWindow window = new ScreenWindow(asVitess, BalanceScreen::new)) {
            propose(window);
            assertThat(window.labels().texts("#proposal-notes"))
                    .singleElement()
                    .asString()
                    .contains("on a replica");
            assertThat(window.labels().texts(".proposal-buttons .button"))
                    .containsExactly("Copy the command", "Sample again");
            window.labels().await(".table-cell", "Fine");
        }
    }
}
