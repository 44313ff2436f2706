package org.shardscope.app.monitor.notify;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import javafx.application.Platform;
import org.shardscope.app.ui.CornerNotes;

/** Notifies through the desktop's own service, and where there is none, by a note in the screen's corner. */
public final class DesktopNotifier implements Notifier {
    private static final System.Logger LOG = System.getLogger(DesktopNotifier.class.getName());
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    @Override
    public void tell(String title, String text, Runnable onClick) {
        Thread.startVirtualThread(() -> {
            if (!ran(command(System.getProperty("os.name", ""), title, text))) {
                Platform.runLater(() -> CornerNotes.show(title, text, onClick));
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
}
