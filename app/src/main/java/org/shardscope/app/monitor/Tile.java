package org.shardscope.app.monitor;

import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import org.shardscope.app.ui.Widgets;

/** A headline figure with its name above and a remark below. */
final class Tile extends VBox {
    private final Label figure = Widgets.label("…", "tile-figure", "strong");
    private final Label remark = Widgets.elided("", "tile-remark");

    Tile(String id, String name) {
        getStyleClass().addAll("panel", "tile");
        figure.setId(id);
        getChildren().addAll(Widgets.label(name, "tile-name"), figure, remark);
    }

    void show(Headline headline) {
        figure.setText(headline.text());
        headline.tone().applyTo(figure);
        remark.setText(headline.remark());
    }
}
