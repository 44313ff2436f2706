package org.shardscope.app.admin;

import atlantafx.base.theme.Styles;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TextArea;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;

/** Small pieces of layout for the administration screens. */
public final class Parts {
    private Parts() {}

    public static HBox row(Node... nodes) {
        HBox row = new HBox(nodes);
        row.getStyleClass().add("admin-row");
        return row;
    }

    public static VBox column(Node... nodes) {
        VBox column = new VBox(nodes);
        column.getStyleClass().add("admin-column");
        column.setMinSize(0, 0);
        return column;
    }

    /** Lets the node take the spare room of its row or column. */
    public static <T extends Node> T growing(T node) {
        HBox.setHgrow(node, Priority.ALWAYS);
        VBox.setVgrow(node, Priority.ALWAYS);
        return node;
    }

    /** Gives the region the same share of its row or column as the others, whatever they hold. */
    public static <T extends Region> T even(T region) {
        region.setMinSize(0, 0);
        region.setPrefSize(0, 0);
        region.setMaxSize(Double.MAX_VALUE, Double.MAX_VALUE);
        return growing(region);
    }

    /** A button that fits a panel's header. */
    public static Button button(String id, String text, Runnable action) {
        Button button = new Button(text);
        button.setId(id);
        button.getStyleClass().add("admin-button");
        button.setMinWidth(Region.USE_PREF_SIZE);
        button.setOnAction(_ -> action.run());
        return button;
    }

    public static Button mainButton(String id, String text, Runnable action) {
        Button button = button(id, text, action);
        button.getStyleClass().add(Styles.ACCENT);
        return button;
    }

    public static MenuButton menu(String id, String text, MenuItem... items) {
        MenuButton menu = new MenuButton(text, null, items);
        menu.setId(id);
        menu.getStyleClass().add("admin-button");
        menu.setMinWidth(Region.USE_PREF_SIZE);
        return menu;
    }

    public static MenuItem item(String id, String text, Runnable action) {
        MenuItem item = new MenuItem(text);
        item.setId(id);
        item.setOnAction(_ -> action.run());
        return item;
    }

    /** Text to read and copy. */
    public static TextArea readable(String id) {
        TextArea text = new TextArea();
        text.setId(id);
        text.setEditable(false);
        text.setWrapText(true);
        text.setMinHeight(0);
        text.getStyleClass().add("readable");
        return text;
    }

    /** Keeps the reader's selection and place if the text is the same. */
    public static void update(TextArea area, String text) {
        if (!text.equals(area.getText())) {
            area.setText(text);
        }
    }

    /** A coloured paragraph that takes room only while it has text. */
    public static Label notice(String id, Tone tone) {
        Label notice = Widgets.wrapped("", "notice");
        notice.setId(id);
        notice.setMaxWidth(Double.MAX_VALUE);
        tone.applyTo(notice);
        Widgets.showWhile(notice, notice.textProperty().isNotEmpty());
        return notice;
    }
}
