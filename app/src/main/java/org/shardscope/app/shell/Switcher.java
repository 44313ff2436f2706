package org.shardscope.app.shell;

import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.Tooltip;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.view.SlotLook;
import org.shardscope.app.ui.Widgets;

/** Names the connection on show, and switches to another. */
final class Switcher extends MenuButton {
    private final Places places;

    Switcher(Places places) {
        this.places = places;
        setId("switcher");
        getStyleClass().add("switcher");
        setMnemonicParsing(false);
        places.workspace().slots().subscribe(this::refresh);
        places.workspace().currentProperty().subscribe(_ -> refresh());
    }

    private void refresh() {
        ConnectionSlot current = places.workspace().currentProperty().get();
        setText(current.profile().name());
        setGraphic(Widgets.dot(SlotLook.tone(current)));
        setTooltip(new Tooltip(current.profile().name() + ": " + SlotLook.state(current) + ". Click to switch."));
        getItems().setAll(places.workspace().slots().stream().map(this::item).toList());
        MenuItem manage = new MenuItem("Manage connections");
        manage.setOnAction(_ -> places.edit(current));
        getItems().addAll(new SeparatorMenuItem(), manage);
    }

    private MenuItem item(ConnectionSlot slot) {
        MenuItem item = new MenuItem(
                slot.profile().name() + (slot.profile().production() ? " (production)" : ""),
                Widgets.dot(SlotLook.tone(slot)));
        item.setId("switch-" + slot.profile().id());
        item.setMnemonicParsing(false);
        item.setOnAction(_ -> places.switchTo(slot));
        return item;
    }
}
