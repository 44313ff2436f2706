package org.shardscope.app.connections.view;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Tweaks;
import javafx.application.Platform;
import javafx.scene.control.ListView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.shardscope.app.connections.ConnectionList;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;

/** The saved connections with their states. The selected one is the one in the form. */
final class ProfileList extends ListView<ConnectionSlot> {
    private final ConnectionsViewModel model;

    ProfileList(ConnectionList connections, ConnectionsViewModel model, Runnable open) {
        super(connections.slots());
        this.model = model;
        setId("profiles");
        getStyleClass().add(Tweaks.EDGE_TO_EDGE);
        setCellFactory(_ -> Choices.cell((cell, slot) -> cell.setGraphic(row(slot))));
        model.draftProperty().subscribe(_ -> followForm());
        // Later, because the user may decline to leave the form, and a selection cannot be undone while it is made.
        getSelectionModel()
                .selectedItemProperty()
                .subscribe(() -> Platform.runLater(() -> {
                    ConnectionSlot chosen = getSelectionModel().getSelectedItem();
                    if (chosen != null) {
                        model.select(chosen);
                    }
                    followForm();
                }));
        setOnMouseClicked(click -> {
            if (click.getClickCount() == 2 && model.slot().isPresent()) {
                open.run();
            }
        });
        setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER && model.slot().isPresent()) {
                open.run();
            }
        });
    }

    private void followForm() {
        model.slot().ifPresentOrElse(getSelectionModel()::select, getSelectionModel()::clearSelection);
    }

    private static VBox row(ConnectionSlot slot) {
        HBox title = new HBox(
                Widgets.dot(ConnectionLook.tone(slot)),
                Widgets.label(slot.profile().name(), "strong"),
                new Spacer());
        title.getStyleClass().add("profile-title");
        if (slot.profile().production()) {
            title.getChildren().add(Widgets.badge("Production", Tone.DANGER));
        }
        return new VBox(
                title,
                Widgets.label(slot.profile().kind().label() + " · " + ConnectionLook.state(slot), "profile-state"));
    }
}
