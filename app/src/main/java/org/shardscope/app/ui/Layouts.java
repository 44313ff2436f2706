package org.shardscope.app.ui;

import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** Rows and columns, and how their children share the room. */
public final class Layouts {
    private Layouts() {}

    public static HBox row(Node... nodes) {
        HBox row = new HBox(nodes);
        row.getStyleClass().add("control-row");
        return row;
    }

    public static VBox column(Node... nodes) {
        VBox column = new VBox(nodes);
        column.getStyleClass().add("control-column");
        column.setMinSize(0, 0);
        return column;
    }

    /** Scrolls up and down, and gives the content its width. */
    public static ScrollPane scrolling(Node content) {
        ScrollPane scroll = new ScrollPane(content);
        scroll.setFitToWidth(true);
        return scroll;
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

    /** Gives the region the same width as the others of its row, whatever they hold. */
    public static <T extends Region> T evenlyWide(T region) {
        region.setMinWidth(0);
        region.setPrefWidth(0);
        return growing(region);
    }
}
