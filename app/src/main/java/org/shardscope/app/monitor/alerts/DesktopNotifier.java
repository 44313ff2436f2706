package org.shardscope.app.monitor.alerts;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import javafx.animation.PauseTransition;
import javafx.application.Platform;
import javafx.geometry.Rectangle2D;
import javafx.scene.layout.VBox;
import javafx.stage.Popup;
import javafx.stage.PopupWindow;
import javafx.stage.Screen;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.shardscope.app.ui.Widgets;

/** Notifies through the desktop's own service, and where there is none, by a note in the screen's corner. */
public final class DesktopNotifier implements Notifier {
    private static final System.Logger LOG = System.getLogger(DesktopNotifier.class.getName());
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int SECONDS_SHOWN = 20;
    private static final int MARGIN = 36;

    @Override
    public void tell(String title, String text) {
        Thread.startVirtualThread(() -> {
            if (!ran(command(System.getProperty("os.name", ""), title, text))) {
                Platform.runLater(() -> showInCorner(title, text));
            }
        });
    }

    /** Names from the cluster stay arguments, and never become script or markup. */
    static List<String> command(String system, String title, String text) {
        if (system.startsWith("Mac")) {
            return List.of(
                    "osascript",
                    "-e",
                    "on run argv",
                    "-e",
                    "display notification (item 2 of argv) with title (item 1 of argv)",
                    "-e",
                    "end run",
                    "--",
                    title,
                    text);
        }
        String plain = text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\\", "\\\\");
        return List.of("notify-send", "--app-name=Shardscope", "--icon=dialog-warning", "--", title, plain);
    }

    private static boolean ran(List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (process.waitFor(PATIENCE)) {
                return process.exitValue() == 0;
            }
            process.destroy();
        } catch (IOException | InterruptedException e) {
            LOG.log(Level.DEBUG, "The desktop has no notification service", e);
        }
        return false;
    }

    private static void showInCorner(String title, String text) {
        Window.getWindows().stream().filter(Stage.class::isInstance).findFirst().ifPresent(owner -> {
            VBox note = new VBox(4, Widgets.label(title, "strong"), Widgets.wrapped(text));
            note.setStyle(
                    "-fx-background-color: -color-danger-fg, -color-bg-default; -fx-background-insets: 0, 1 1 1 4; -fx-padding: 12 16");
            note.setPrefWidth(380);
            Popup popup = new Popup();
            popup.getContent().add(note);
            popup.setHideOnEscape(false);
            popup.setAnchorLocation(PopupWindow.AnchorLocation.CONTENT_BOTTOM_RIGHT);
            note.setOnMouseClicked(_ -> popup.hide());
            Rectangle2D desktop = Screen.getPrimary().getVisualBounds();
            popup.show(owner, desktop.getMaxX() - MARGIN, desktop.getMaxY() - MARGIN);
            PauseTransition stay = new PauseTransition(javafx.util.Duration.seconds(SECONDS_SHOWN));
            stay.setOnFinished(_ -> popup.hide());
            stay.play();
        });
    }
}
