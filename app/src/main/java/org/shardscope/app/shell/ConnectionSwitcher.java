package org.shardscope.app.shell;

import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.Tooltip;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.view.ConnectionLook;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.WindowDialogs;

/** Names the connection on show, and switches to another. */
final class ConnectionSwitcher extends MenuButton {
    private final WindowNavigation navigation;

    ConnectionSwitcher(WindowNavigation navigation) {
        this.navigation = navigation;
        setId("switcher");
        getStyleClass().add("switcher");
        setMnemonicParsing(false);
        navigation.connections().slots().subscribe(this::refresh);
        navigation.connections().currentProperty().subscribe(_ -> refresh());
    }

    private void refresh() {
        ConnectionSlot current = navigation.connections().currentProperty().get();
        setText(current.profile().name());
        setGraphic(Widgets.dot(ConnectionLook.tone(current)));
        setTooltip(new Tooltip(current.profile().name() + ": " + ConnectionLook.state(current) + ". Click to switch."));
        getItems()
                .setAll(navigation.connections().slots().stream()
                        .map(this::item)
                        .toList());
        MenuItem manage = new MenuItem("Manage connections");
        manage.setOnAction(_ -> navigation.edit(current));
        getItems()
                .addAll(
                        new SeparatorMenuItem(),
                        manage,
                        Widgets.item(
                                "open-recording",
                                "Open a recording…",
                                () -> RecordingWindow.choose(
                                        getScene(), navigation.tasks(), navigation.dialogs(), WindowDialogs::new)));
    }

    private MenuItem item(ConnectionSlot slot) {
        MenuItem item = new MenuItem(
                slot.profile().name() + (slot.profile().production() ? " (production)" : ""),
                Widgets.dot(ConnectionLook.tone(slot)));
        item.setId("switch-" + slot.profile().id());
        item.setMnemonicParsing(false);
        item.setOnAction(_ -> navigation.switchTo(slot));
        return item;
    }
}
