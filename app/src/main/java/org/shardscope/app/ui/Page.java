package org.shardscope.app.ui;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;

/** A screen's frame: its title and one line about it, controls at the right, and the content below. */
public final class Page extends BorderPane {
    public Page(String title, String subtitle, Node content, Node... controls) {
        getStyleClass().add("page");
        HBox header = new HBox(Widgets.unclipped(title, "page-title"), Widgets.elided(subtitle, Styles.TEXT_MUTED));
        header.getChildren().addAll(controls);
        header.getStyleClass().add("page-header");
        setTop(header);
        setCenter(content);
        setMinSize(0, 0);
    }

    /** Takes the place of the line about the screen. */
    public void besideTitle(Node control) {
        List<Node> header = ((HBox) getTop()).getChildren();
        header.set(1, control);
        header.add(2, new Spacer());
    }
}
