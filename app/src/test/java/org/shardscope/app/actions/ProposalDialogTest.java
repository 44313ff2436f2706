package org.shardscope.app.actions;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.admin.AdminDriver;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;

@ExtendWith(SampleCluster.class)
class ProposalDialogTest {
    private final FormModel form = new FormModel("Change the schema of shop", "Submit");
    private final FormField.Text sql = form.sql("statements", "Statements", "ALTER TABLE …");
    private final FormField.Check keep = form.check("keep", "Keep the data", false);
    private final FormField.Several tables = form.several("tables", "Tables", List.of("a", "b", "c"));
    private final List<String> ran = new CopyOnWriteArrayList<>();
    private Actions actions;

    private AdminDriver open(ClusterConnection cluster) throws TimeoutException {
        AdminDriver driver = new AdminDriver(cluster, context -> {
            actions = new Actions(context);
            ActivityBar bar = new ActivityBar(actions);
            return () -> bar;
        });
        Platform.runLater(() -> actions.proposeChecked(form, this::read, _ -> {}));
        return driver;
    }

    private Callable<Action> read() throws InvalidEntry {
        String entered = sql.get() + tables.get();
        sql.require(!sql.get().equals("?"), "That is no statement.");
        return () -> new Action("Change", "It runs " + entered, "Run now", _ -> {
                    ran.add(entered);
                    if (entered.startsWith("bad")) {
                        throw new ClusterException("The shard refused.");
                    }
                    return "It ran.";
                })
                .withWarnings(List.of("It locks the table."))
                .withDetails(entered);
    }

    @Test
    void aFailureKeepsTheEntriesAndSuccessClosesIt(ClusterConnection cluster) throws Exception {
        try (AdminDriver driver = open(cluster)) {
            driver.type("statements", "?");
            driver.text("#form-problem", "That is no statement.");
            assertThat(driver.isEnabled("form-proceed")).isFalse();
            driver.type("statements", "bad");
            driver.pick("tables", "c");
            driver.pick("tables", "a");
            driver.text("#form-note", "It runs bad.a, c.");
            driver.text("#form-warnings", "It locks the table.");
            driver.press("form-proceed");
            driver.text("#form-failure", "Failed: The shard refused.");
            driver.press("form-cancel");
            driver.press("reopen-form");
            driver.text("#statements .sql-text", "bad");
            driver.type("statements", "good");
            driver.perform("form-proceed");
            assertThat(ran).containsExactly("bad[a, c]", "good[a, c]");
            assertThat(driver.isEnabled("form-cancel")).isFalse();
        }
    }

    @Test
    void productionOpensReadOnlyAndThenWantsItsName(ClusterConnection cluster, @TempDir Path data) throws Exception {
        ClusterConnection production = Connections.production(cluster, data);
        try (ClusterClient _ = production.client();
                AdminDriver driver = open(production)) {
            driver.text("#form-problem", "This connection is read-only.*");
            driver.type("dialog-name", "Orders");
            assertThat(driver.isEnabled("form-proceed")).isFalse();
            driver.type("dialog-name", "Order");
            driver.window().robot().interact(() -> production.setReadOnly(false));
            driver.text("#form-problem", "");
            driver.text("#form-note", "It runs .*");
            assertThat(driver.isEnabled("form-proceed")).isFalse();
            driver.type("dialog-name", "Orders");
            driver.perform("form-proceed");
            assertThat(AuditLog.of(production).read().entries().getFirst().consequence())
                    .contains("It locks the table.");
        }
    }

    @Test
    void tabLeavesATextAreaAndEnterNeitherTicksABoxNorDestroysAnything(ClusterConnection cluster) throws Exception {
        try (AdminDriver driver = open(cluster)) {
            driver.text("#form-note", "It runs .*");
            driver.with("#statements .sql-text", Node.class, area -> {
                area.requestFocus();
                press(area, KeyCode.TAB);
                assertThat(area.getScene().getFocusOwner().getId()).isEqualTo("keep");
                press(area.getScene().getFocusOwner(), KeyCode.ENTER);
            });
            assertThat(AdminDriver.onFx(() -> sql.get() + keep.get() + actions.activities()))
                    .isEqualTo("false[]");
        }
    }

    private static void press(Node target, KeyCode key) {
        target.fireEvent(new KeyEvent(KeyEvent.KEY_PRESSED, "", "", key, false, false, false, false));
    }
}
