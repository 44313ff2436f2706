package org.shardscope.app.collation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.control.TabPane;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.StackPane;
import javafx.stage.Stage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.testing.Background;
import org.shardscope.app.testing.Labels;
import org.shardscope.app.testing.LayoutFaults;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Tasks;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/** Drives each tab in a real window, on the sample cluster. */
@ExtendWith(SampleCluster.class)
class CollationScreenTest {
    private final FxRobot robot = new FxRobot();
    private final ExecutorService background = Background.pool();
    private ConnectionSlot slot;
    private Stage stage;
    private Labels labels;

    private record Opened(ClusterConnection connection) implements ClusterSource {
        @Override
        public ClusterConnection open(Consumer<String> progress) {
            return connection;
        }

        @Override
        public void close() {}
    }

    @BeforeEach
    void open(ClusterConnection connection) throws TimeoutException {
        FxToolkit.registerPrimaryStage();
        Tasks tasks = new Tasks(background, Platform::runLater);
        robot.interact(() -> {
            Look.loadFonts();
            slot = new ConnectionSlot(LocalProfile.BUILT_IN, _ -> new Opened(connection), tasks);
            slot.open();
            CollationScreen screen = new CollationScreen(slot);
            stage = new Stage();
            stage.setScene(new Scene(new StackPane(screen.view()), 932, 622));
            Look.apply(stage.getScene(), false);
            stage.show();
        });
        WaitForAsyncUtils.waitFor(
                60,
                TimeUnit.SECONDS,
                () -> WaitForAsyncUtils.asyncFx(() -> slot.connection().isPresent())
                        .get());
        robot.targetWindow(stage);
        labels = new Labels(stage);
    }

    @AfterEach
    void close() throws Throwable {
        robot.interact(stage::hide);
        background.close();
        WaitForAsyncUtils.checkException();
    }

    @Test
    void comparesAPastedTabAndAsksTheServer() {
        pick("#collation", "utf8mb4_bin");
        paste("#left-text", "a\t");
        paste("#right-text", "a");
        labels.await("#verdict", "A sorts before B");
        labels.await(".deciding", "000009");
        assertThat(robot.lookup("#left-text").queryTextInputControl().getText()).isEqualTo("a\\t");
        assertThat(labels.texts(".weight-grid .label")).contains("TAB", "U+0009", "padding");

        robot.clickOn("#check-with-server");
        labels.await("#server-summary", ".* gives the same order and the same weights.");
    }

    @Test
    void aCollationOfTheOverviewOpensInCompare() {
        robot.clickOn("All collations");
        paste("#collation-search", "latin1 german");
        labels.await("#all-status", "2 of 286 collations.*");
        labels.await("*", "latin1_german1_ci");
        labels.settle();
        robot.clickOn("latin1_german1_ci");
        labels.await("#verdict", "A sorts before B");
        labels.await("#collation .label", "latin1_german1_ci");
    }

    @Test
    void theSortLabGroupsEqualLines() {
        robot.clickOn("Sort lab");
        paste("#sort-lines", "Masse\r\nMaße\r\nmasse\r\n");
        labels.await("#sorted-0 .badge", "2 equal");
        labels.await("#sorted-1 .badge", "3 equal");
    }

    @Test
    void theSampleLosesLettersInLatin1AndMixesCollations() {
        robot.clickOn("Audit");
        labels.await("#audit-summary", "\\d+ findings? in .*");
        labels.await(".column-chip", "product.name utf8mb4_general_ci");

        robot.clickOn("Migration check");
        labels.await("#check-migration", ".+");
        labels.settle();

        pick("#target-collation", "latin1_swedish_ci");
        robot.clickOn("#check-migration");
        labels.await("#migration-headline", "Converting to latin1_swedish_ci meets .*lost characters in .*");
        labels.await("#losses .table-cell", "customer.name");
        for (String tab : List.of("Obstacles.*", "Columns.*", "ALTERs")) {
            robot.interact(() -> {
                TabPane tabs = (TabPane) stage.getScene().lookup(".migration-findings .tab-pane");
                tabs.getTabs().stream()
                        .filter(each -> each.getText().matches(tab))
                        .forEach(tabs.getSelectionModel()::select);
            });
            labels.await(".migration-findings .tab:selected .tab-label", tab);
            assertThat(LayoutFaults.in(stage.getScene())).isEmpty();
            LayoutFaults.photograph(stage.getScene(), "migration " + tab);
        }
    }

    @Test
    void aSearchThatIsGivenUpOrFindsNothingKeepsTheCollation() {
        robot.clickOn("#collation").write("german").push(KeyCode.ESCAPE);
        labels.await("#collation .label", "utf8mb4_0900_ai_ci");

        robot.clickOn("#collation").write("germanx").push(KeyCode.ENTER);
        labels.await("#collation .label", "utf8mb4_0900_ai_ci");
        labels.await("#verdict", "Equal");

        robot.clickOn("#collation").write("latin1 german").push(KeyCode.DOWN).push(KeyCode.ENTER);
        labels.await("#collation .label", "latin1_german2_ci");

        robot.clickOn("MariaDB");
        labels.await("#collation .label", "latin1_german2_ci");
        pick("#collation", "utf8mb4_uca1400_ai_ci");
        robot.clickOn("MySQL");
        labels.await("#collation .label", "utf8mb4_0900_ai_ci");
    }

    private void pick(String picker, String collation) {
        robot.clickOn(picker);
        paste(picker + " .combo-box-search", collation);

        robot.push(KeyCode.ENTER);
        labels.await(picker + " .label", collation);
    }

    private void paste(String selector, String text) {
        WaitForAsyncUtils.waitForFxEvents();
        robot.interact(() -> {
            TextInputControl field = robot.lookup(selector).queryTextInputControl();
            field.replaceText(0, field.getLength(), text);
        });
    }
}
