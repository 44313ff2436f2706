package org.shardscope.app.throttle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.app.throttle.LocalThrottler.KEYSPACE;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javafx.beans.property.SimpleStringProperty;
import javafx.scene.Node;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.KeptThrottler;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.app.ui.Screen;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.CheckResult;
import org.shardscope.client.throttler.ThrottlerAdmin;
import org.shardscope.client.throttler.ThrottlerSettings;
import org.testfx.util.WaitForAsyncUtils;

@ExtendWith(SampleCluster.class)
class ThrottlerControlsTest {
    private static ScreenWindow open(ClusterConnection connection, String keyspace) throws TimeoutException {
        ScreenWindow window = new ScreenWindow(connection, context -> {
            ThrottlerControls controls = new ThrottlerControls(context, new SimpleStringProperty(keyspace));
            controls.setPrefWidth(340);
            HBox holder = new HBox(controls);
            return new Screen() {
                @Override
                public Node view() {
                    return holder;
                }

                @Override
                public void close() {
                    controls.close();
                }
            };
        });
        window.labels().await(".badge", "On|Off");
        return window;
    }

    private static void type(ScreenWindow window, String field, String text) {
        window.robot()
                .interact(() -> window.robot().lookup(field).<TextField>query().setText(text));
    }

    private static void await(Callable<Boolean> onScreen) throws TimeoutException {
        WaitForAsyncUtils.waitFor(
                60, TimeUnit.SECONDS, () -> WaitForAsyncUtils.asyncFx(onScreen).get());
    }

    private static boolean isDisabled(ScreenWindow window, String query) {
        return window.stage().getScene().lookup(query).isDisabled();
    }

    /** Uses every control, and leaves the settings as it found them. */
    private static void changeEverything(ClusterConnection connection, String keyspace) throws Exception {
        ThrottlerAdmin admin = new ThrottlerAdmin(connection.client(), keyspace);
        ThrottlerSettings before = admin.read();
        String lag = CheckResult.plain(before.thresholds().get("lag"));
        // Before Vitess 21 a throttler has one threshold, which a custom query takes over.
        boolean severalMetrics = connection.capabilities().vitessRelease().orElse(21) >= 21;
        try (ScreenWindow window = open(connection, keyspace)) {
            type(window, "#threshold-lag", "soon");
            window.press("#apply-thresholds");
            window.labels().await(".problem", "The threshold of lag must be a number.*");
            type(window, "#threshold-lag", "2.50");
            if (severalMetrics) {
                type(window, "#threshold-threads_running", "40");
            }
            window.press("#apply-thresholds");
            await(() -> isDisabled(window, "#apply-thresholds"));
            assertThat(admin.read().thresholds())
                    .containsAllEntriesOf(
                            severalMetrics ? Map.of("lag", 2.5, "threads_running", 40.0) : Map.of("lag", 2.5));

            type(window, "#rule-app", "nightly");
            type(window, "#rule-percent", "25");
            window.press("#throttle-app");
            window.labels().await(".badge", "25% denied");
            window.press("#exempt-app");
            window.labels().await(".badge", "Exempt");
            assertThat(admin.read().rules())
                    .filteredOn(AppRule::exempt)
                    .extracting(AppRule::app)
                    .contains("nightly");
            window.press(".remove-rule");
            window.labels().await(".note", "No app is throttled or exempt.");

            type(window, "#custom-query", "DELETE FROM customer");
            type(window, "#custom-threshold", "500");
            window.press("#apply-query");
            window.labels().await(".problem", "The custom query must be a SELECT.*");
            type(window, "#custom-query", "SELECT 7;");
            window.press("#apply-query");
            window.labels().await(".note", "Apps are judged by the custom query.*");
            assertThat(admin.read().thresholds())
                    .containsAllEntriesOf(
                            severalMetrics ? Map.of("lag", 2.5, "custom", 500.0) : Map.of("custom", 500.0));
            window.press("#remove-query");
            window.labels().await(".note", "Apps are judged by lag.*");
            assertThat(admin.read().thresholds()).containsEntry("lag", severalMetrics ? 2.5 : 5.0);

            type(window, "#threshold-lag", lag);
            if (severalMetrics) {
                type(window, "#threshold-threads_running", "");
            }
            window.press("#apply-thresholds");
            await(() -> isDisabled(window, "#apply-thresholds"));
            window.press("#throttler-toggle");
            window.labels().await(".badge", before.enabled() ? "Off" : "On");
            window.press("#throttler-toggle");
            window.labels().await(".badge", before.enabled() ? "On" : "Off");
            assertThat(admin.read().thresholds()).isEqualTo(before.thresholds());
        }
    }

    @Test
    void everyControlWorksOnTheLocalCluster(ClusterConnection cluster) throws Exception {
        try {
            changeEverything(cluster, KEYSPACE);
        } finally {
            LocalThrottler.reset(cluster);
        }
    }

    @Test
    void everyControlWorksOnRealVitess(@TempDir Path folder) throws Exception {
        String keyspace = Connections.scratchKeyspace();
        ClusterConnection vitess = Connections.realVitess(folder);
        try (ClusterClient client = vitess.client();
                var _ = KeptThrottler.of(client, keyspace)) {
            vitess.setReadOnly(false);
            changeEverything(vitess, keyspace);
        }
    }

    @Test
    void productionIsReadOnlyAtFirstAndThenAsks(ClusterConnection cluster, @TempDir Path folder) throws Exception {
        ClusterConnection production = Connections.production(cluster, folder);
        try (ClusterClient _ = production.client();
                ScreenWindow window = open(production, KEYSPACE)) {
            await(() -> isDisabled(window, "#throttler-toggle"));
            window.robot().interact(() -> production.setReadOnly(false));
            window.press("#throttler-toggle");
            await(() -> !window.dialogs().questions().isEmpty());
            assertThat(window.dialogs().questions().getFirst().toString())
                    .contains("every check will be granted", "Orders");
            assertThat(LocalThrottler.config(cluster).enabled()).isTrue();

            window.dialogs().answer(true);
            window.press("#throttler-toggle");
            window.labels().await(".badge", "Off");
            assertThat(LocalThrottler.config(cluster).enabled()).isFalse();
        } finally {
            LocalThrottler.reset(cluster);
        }
    }
}
