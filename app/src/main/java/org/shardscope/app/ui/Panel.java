package org.shardscope.app.ui;

import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** A bordered part of a page: a title, more nodes beside it, and content that takes the remaining height. */
public final class Panel extends VBox {
    public Panel(String title, Node content, Node... besideTitle) {
        getStyleClass().add("panel");
        Label name = Widgets.unclipped(title, "panel-title");
        Widgets.labelFor(name, content);
        HBox header = new HBox(name);
        header.getChildren().addAll(besideTitle);
        header.getStyleClass().add("panel-header");
        getChildren().addAll(header, Layouts.growing(content));
    }
}
