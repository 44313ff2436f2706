package org.shardscope.app.ui;

import atlantafx.base.controls.Spacer;
import javafx.scene.Node;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;

/** A screen's frame: its title and one line about it, controls at the right, and the content below. */
public final class Page extends BorderPane {
    public Page(String title, String subtitle, Node content, Node... controls) {
        getStyleClass().add("page");
        HBox header = new HBox(Widgets.unclipped(title, "page-title"), Widgets.muted(subtitle), new Spacer());
        header.getChildren().addAll(controls);
        header.getStyleClass().add("page-header");
        setTop(header);
        setCenter(content);
        setMinSize(0, 0);
    }

    /** Takes the place of the line about the screen. */
    public void besideTitle(Node control) {
        ((HBox) getTop()).getChildren().set(1, control);
    }
}
