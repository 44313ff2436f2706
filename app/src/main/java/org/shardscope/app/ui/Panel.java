package org.shardscope.app.ui;

import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** A bordered part of a page: a title, more nodes beside it, and content that takes the remaining height. */
public final class Panel extends VBox {
    public Panel(String title, Node content, Node... besideTitle) {
        getStyleClass().add("panel");
        HBox header = new HBox(Widgets.unclipped(title, "panel-title"));
        header.getChildren().addAll(besideTitle);
        header.getStyleClass().add("panel-header");
        getChildren().addAll(header, Layouts.growing(content));
    }
}
