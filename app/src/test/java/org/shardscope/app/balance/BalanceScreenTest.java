package org.shardscope.app.balance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import javafx.scene.control.ButtonBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.testing.ScreenWindow;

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
    void onVitessItOnlyProposes(ClusterConnection cluster, @TempDir Path folder) throws Exception {
        ClusterConnection asVitess = Connections.to(cluster.client().address(), folder);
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
