package org.shardscope.app.monitor.alerts;

import javafx.animation.PauseTransition;
import javafx.geometry.Rectangle2D;
import javafx.scene.layout.VBox;
import javafx.stage.Popup;
import javafx.stage.Screen;
import javafx.stage.Stage;
import javafx.stage.Window;
import javafx.util.Duration;
import org.shardscope.app.ui.Widgets;

/** The newest alerts of all connections, one above the other in the screen's corner. */
final class CornerNotes extends Popup {
    private static final Duration SHOWN = Duration.seconds(20);
    private static final int MOST = 3;
    private static final int MARGIN = 36;

    private final VBox notes = new VBox();

    private CornerNotes() {
        getContent().add(notes);
        setHideOnEscape(false);
        setAnchorLocation(AnchorLocation.CONTENT_BOTTOM_RIGHT);
    }

    static void show(String title, String text) {
        Window.getWindows().stream().filter(Stage.class::isInstance).findFirst().ifPresent(owner -> {
            CornerNotes corner =
                    (CornerNotes) owner.getProperties().computeIfAbsent(CornerNotes.class, _ -> new CornerNotes());
            corner.add(title, text);
            Rectangle2D desktop = Screen.getPrimary().getVisualBounds();
            corner.show(owner, desktop.getMaxX() - MARGIN, desktop.getMaxY() - MARGIN);
        });
    }

    private void add(String title, String text) {
        VBox note = new VBox(4, Widgets.label(title, "strong"), Widgets.wrapped(text));
        note.getStyleClass().add("corner-note");
        note.setOnMouseClicked(_ -> remove(note));
        if (notes.getChildren().size() == MOST) {
            notes.getChildren().removeFirst();
        }
        notes.getChildren().add(note);
        PauseTransition stay = new PauseTransition(SHOWN);
        stay.setOnFinished(_ -> remove(note));
        stay.play();
    }

    private void remove(VBox note) {
        notes.getChildren().remove(note);
        if (notes.getChildren().isEmpty()) {
            hide();
        }
    }
}
