package org.shardscope.app.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.TextArea;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Pane;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.SampleCluster;

@ExtendWith(SampleCluster.class)
class FormTest {
    @Test
    void tabLeavesATextAreaAndEnterOnACheckBoxGoesOnWithoutTickingIt(ClusterConnection cluster) throws Exception {
        Pane anchor = new Pane();
        try (AdminDriver driver = new AdminDriver(cluster, _ -> () -> anchor)) {
            CompletableFuture<Optional<String>> answer = new CompletableFuture<>();
            Platform.runLater(() -> {
                Form form = new Form(anchor, "Change");
                TextArea sql = form.lines("statements", "Statements", "");
                CheckBox keep = form.check("keep", "Keep the data", false);
                answer.complete(form.ask(() -> sql.getText() + keep.isSelected()));
            });
            driver.with("#statements", TextArea.class, sql -> {
                press(sql, KeyCode.TAB);
                press(sql.getScene().getFocusOwner(), KeyCode.ENTER);
            });
            assertThat(answer.get(60, TimeUnit.SECONDS)).contains("false");
        }
    }

    private static void press(Node target, KeyCode key) {
        target.fireEvent(new KeyEvent(KeyEvent.KEY_PRESSED, "", "", key, false, false, false, false));
    }
}
