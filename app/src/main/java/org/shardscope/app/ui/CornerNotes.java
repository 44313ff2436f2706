package org.shardscope.app.ui;

import javafx.scene.layout.VBox;
import javafx.scene.text.Text;
import javafx.stage.PopupWindow;
import javafx.stage.Stage;
import javafx.stage.Window;
import javafx.util.Duration;
import org.controlsfx.control.Notifications;

/** Notes in the corner of the display, which go after a while or a click. A flood of them becomes one. */
public final class CornerNotes {
    private static final Duration SHOWN = Duration.seconds(20);
    private static final int MOST = 3;
    private static final double WIDTH = 320;

    private CornerNotes() {}

    public static void show(String title, String text, Runnable onClick) {
        if (Window.getWindows().stream().anyMatch(Stage.class::isInstance)) {
            note(title, text)
                    .onAction(_ -> onClick.run())
                    .threshold(
                            MOST,
                            note(title, text + "\nThere were others just before it.")
                                    .onAction(_ -> onClick.run()))
                    .show();
        }
    }

    private static Notifications note(String title, String text) {
        VBox note = new VBox(4, paragraph(title, "strong"), paragraph(text));
        note.getStyleClass().add("corner-note");
        // Escape is meant for whatever the user is working in.
        note.sceneProperty().subscribe(scene -> {
            if (scene != null && scene.getWindow() instanceof PopupWindow popup) {
                popup.setHideOnEscape(false);
            }
        });
        return Notifications.create().graphic(note).hideAfter(SHOWN);
    }

    /** ControlsFX would measure a wrapped label as one line. */
    private static Text paragraph(String words, String... styleClasses) {
        Text text = new Text(words);
        text.setWrappingWidth(WIDTH);
        text.getStyleClass().addAll(styleClasses);
        text.getStyleClass().add("text");
        return text;
    }
}
