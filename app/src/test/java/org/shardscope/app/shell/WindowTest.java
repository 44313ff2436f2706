package org.shardscope.app.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import javafx.stage.Stage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.Workspace;
import org.shardscope.app.connections.profile.ProfileStore;
import org.shardscope.app.connections.secret.Keychain;
import org.shardscope.app.testing.Background;
import org.shardscope.app.testing.Labels;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.ui.Tasks;
import org.shardscope.client.ClusterException;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/** Drives the whole window against a real cluster. */
@ExtendWith(SampleCluster.class)
class WindowTest {
    private final FxRobot robot = new FxRobot();
    private final ExecutorService background = Background.pool();
    private final AtomicBoolean failToStart = new AtomicBoolean();
    private ClusterConnection connection;
    private Stage stage;
    private Labels labels;

    @TempDir
    private Path folder;

    @BeforeEach
    void startJavaFx(ClusterConnection cluster) throws TimeoutException {
        connection = cluster;
        FxToolkit.registerPrimaryStage();
    }

    private void openWindow() {
        ClusterSource source = new ClusterSource() {
            @Override
            public ClusterConnection open(Consumer<String> progress) throws ClusterException {
                if (failToStart.get()) {
                    throw new ClusterException("No server is installed.");
                }
                return connection;
            }

            @Override
            public void close() {}
        };
        Tasks tasks = new Tasks(background, Platform::runLater);
        robot.interact(() -> {
            stage = new Stage();
            Session real = Session.in(AppData.in(folder), Keychain.NONE, tasks);
            Workspace workspace = new Workspace(new ProfileStore(folder), _ -> source, tasks);
            Session session = new Session(workspace, real.connector(), real.prompts(), real.preferences(), tasks);
            session.restore();
            Shell.show(stage, session);
        });
        robot.targetWindow(stage);
        labels = new Labels(stage);
    }

    @AfterEach
    void closeWindow() throws Throwable {
        robot.interact(stage::hide);
        background.close();
        WaitForAsyncUtils.checkException();
    }

    @Test
    void theMonitorDrawsABackfill() throws Exception {
        openWindow();
        labels.await("#total-qps", "0");
        labels.await("#worst-lag", "[\\d.]+ s");
        labels.await("#backfill-state", "Ready");
        assertThat(robot.lookup("#tablets").queryTableView().getItems()).hasSize(4);

        robot.clickOn("#backfill");
        labels.await("#backfill-state", "[\\d,]+,000 rows");
        labels.await("#total-qps", "[1-9][\\d,]*");
        Node charts = robot.lookup("#charts").query();
        Bounds bounds = charts.localToScreen(charts.getLayoutBounds());
        robot.moveTo(bounds.getMaxX() - 16, bounds.getCenterY());
        labels.await(".readout .figure", "\\d+\\.\\d{3} s");

        robot.clickOn("#backfill");
        labels.await(".tile-remark", "stopped, and its table is empty again");
    }

    @Test
    void collationsWorkWithoutAClusterAndTheClusterCanBeTriedAgain() throws Exception {
        failToStart.set(true);
        openWindow();
        labels.await(".state-detail", "No server is installed.");

        robot.clickOn("#nav-collations");
        type("#left-text", "Cs");
        type("#right-text", "cs");
        labels.await("#verdict", "Equal");
        type("#right-text", "cz");
        labels.await("#verdict", "A sorts before B");
        labels.await(".weight", "1C7A");

        robot.clickOn("#theme");
        failToStart.set(false);
        robot.clickOn("#nav-monitor").clickOn("Try again");
        labels.await("#worst-lag", "[\\d.]+ s");
        assertThat(new Preferences(folder.resolve(Preferences.FILE)).dark()).isPresent();
    }

    private void type(String field, String text) {
        robot.clickOn(field).push(KeyCode.SHORTCUT, KeyCode.A).write(text);
    }
}
