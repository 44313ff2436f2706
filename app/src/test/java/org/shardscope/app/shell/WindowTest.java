package org.shardscope.app.shell;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.shardscope.app.shell.AppWindow.onFx;

import atlantafx.base.controls.ToggleSwitch;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.event.EventType;
import javafx.geometry.Bounds;
import javafx.geometry.Point2D;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.stage.Stage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Labels;
import org.shardscope.app.testing.LayoutFaults;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.client.ClusterException;
import org.shardscope.client.topology.Tablet;
import org.testfx.api.FxRobot;

/** Drives the whole window against a real cluster. */
@ExtendWith(SampleCluster.class)
class WindowTest {
    private final FxRobot robot = new FxRobot();

    private final AtomicBoolean failToStart = new AtomicBoolean();
    private ClusterConnection connection;
    private AppWindow window;
    private Stage stage;
    private Labels labels;

    @TempDir
    private Path folder;

    @BeforeEach
    void takeCluster(ClusterConnection cluster) {
        connection = cluster;
    }

    private void openWindow() throws TimeoutException {
        window = new AppWindow(folder, () -> {
            if (failToStart.get()) {
                throw new ClusterException("No server is installed.");
            }
            return connection;
        });
        stage = window.stage;
        labels = window.labels;
        robot.targetWindow(stage);
    }

    @AfterEach
    void closeWindow() {
        window.close();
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

        assertThat(onFx(() -> {
                    ObservableValue<Boolean> inSight = Lifetime.inSight(charts);
                    boolean before = inSight.getValue();
                    stage.setIconified(true);
                    return List.of(before, inSight.getValue(), Lifetime.isShown(charts));
                }))
                .containsExactly(true, false, false);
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

    @Test
    void theKeyboardEntersEveryScreenAndTabLeadsOutOfIt() throws Exception {
        openWindow();
        labels.await("#backfill-state", "Ready");
        ToggleSwitch ignore = onFx(() -> (ToggleSwitch) stage.getScene().lookup("#ignore-throttler"));
        robot.interact(ignore::requestFocus);
        press(KeyCode.SPACE, false, false);
        assertThat(onFx(ignore::isSelected)).isTrue();
        int digit = 0;
        for (Destination screen : Stream.of(Destination.values()).limit(10).toList()) {
            press(KeyCode.getKeyCode(Integer.toString(++digit % 10)), true, false);
            if (screen == Destination.WORKBENCH || screen == Destination.SCHEMA) {
                labels.await(".line-number", "\\d+");
            }
            labels.settle();
            assertThat(focusIsIn(".screen-area")).as("%s", screen).isTrue();
            // Tab indents in the SQL editor, so that screen is walked backwards.
            for (int presses = 0; focusIsIn(".screen-area"); presses++) {
                assertThat(presses).as("presses on %s", screen).isLessThan(100);
                press(KeyCode.TAB, false, screen == Destination.WORKBENCH);
            }
        }
    }

    @Test
    void thePaletteReachesTabsFormsTabletsAndTablesFromAnyScreen() throws Exception {
        openWindow();
        labels.await("#backfill-state", "Ready");

        find("audit log", "Audit log");
        labels.await(".tab:selected .tab-label", "Audit log");

        Tablet tablet = connection.topology().current().tablets().getLast();
        find(tablet.alias(), tablet.alias());
        labels.await(".table-row-cell:selected .table-cell", tablet.alias());

        find("start backfill", "Start backfill");
        labels.await(".page-title", "Monitor");
        assertThat(labels.texts("#backfill"))
                .as("only a form is opened from another screen")
                .containsExactly("Start backfill");

        find("new keyspace", "New keyspace…");
        window.press("#form-cancel");

        find("heat map", "Heat map");
        labels.await(".segments .button:selected", "Heat map");

        find("help", "Help");
        Scene help =
                onFx(() -> AppWindow.find("#manual", Node.class).orElseThrow().getScene());
        assertThat(LayoutFaults.in(help)).isEmpty();
        LayoutFaults.photograph(help, "help");
        robot.interact(() -> help.getWindow().hide());

        find("backup", "Backups");
        find("table customer", "customer");
        labels.await("#result-grid .column-header .label", "email");
    }

    private void find(String words, String title) {
        window.press("#palette");
        robot.interact(() -> ((TextField) stage.getScene().lookup("#palette-query")).setText(words));
        labels.await("#palette-matches .list-cell:selected .palette-title", title);
        LayoutFaults.photograph(stage.getScene(), "palette " + words);
        press(KeyCode.ENTER, false, false);
    }

    @Test
    void aDraggedDividerIsWhereItWasAtTheNextStart() throws Exception {
        openWindow();
        press(KeyCode.DIGIT2, true, false);
        labels.await(".page-title", "Incidents");
        labels.settle();
        robot.interact(() -> {
            Node divider = stage.getScene().lookup(".screen-area .split-pane-divider");
            mouse(divider, MouseEvent.MOUSE_PRESSED, 400);
            mouse(divider, MouseEvent.MOUSE_DRAGGED, 250);
            mouse(divider, MouseEvent.MOUSE_RELEASED, 250);
        });
        labels.settle();
        double dragged = dividerPosition();
        assertThat(dragged).isLessThan(0.3);
        window.close();
        window.services.preferences().save();

        openWindow();
        labels.await(".page-title", "Incidents");
        labels.settle();
        assertThat(dividerPosition()).isCloseTo(dragged, within(0.02));
    }

    private double dividerPosition() {
        return onFx(() -> ((SplitPane) stage.getScene().lookup(".screen-area .split-pane")).getDividerPositions()[0]);
    }

    private static void mouse(Node target, EventType<MouseEvent> type, double y) {
        Point2D at = new Point2D(0, y);
        AppWindow.mouse(target, type, at, at);
    }

    /** Sent straight to the focus owner, so that it does not matter which window the desktop has in front. */
    private void press(KeyCode key, boolean shortcut, boolean shift) {
        boolean mac = System.getProperty("os.name").startsWith("Mac");
        onFx(() -> {
            Node owner = requireNonNullElse(
                    stage.getScene().getFocusOwner(), stage.getScene().getRoot());
            owner.fireEvent(
                    new KeyEvent(KeyEvent.KEY_PRESSED, "", "", key, shift, shortcut && !mac, false, shortcut && mac));
            return owner;
        });
    }

    private boolean focusIsIn(String selector) {
        return onFx(() -> Stream.iterate(stage.getScene().getFocusOwner(), Objects::nonNull, Node::getParent)
                .anyMatch(stage.getScene().lookup(selector)::equals));
    }

    private void type(String field, String text) {
        robot.clickOn(field).push(KeyCode.SHORTCUT, KeyCode.A).write(text);
    }
}
