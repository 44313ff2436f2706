package org.shardscope.app.monitor.chart;

import java.util.HashMap;
import java.util.Map;
import javafx.scene.Group;
import javafx.scene.paint.Color;
import javafx.scene.shape.Rectangle;

/** Gives a canvas the stylesheet's role colours, through shapes of no size that the stylesheet fills. */
final class ChartPalette extends Group {
    private final Map<String, Rectangle> probes = new HashMap<>();
    private final Runnable onChange;

    ChartPalette(Runnable onChange) {
        this.onChange = onChange;
        setManaged(false);
    }

    Color color(String role) {
        Rectangle probe = probes.get(role);
        if (probe == null) {
            probe = new Rectangle();
            probe.setStyle("-fx-fill: " + role);
            probes.put(role, probe);
            getChildren().add(probe);
            probe.applyCss();
            probe.fillProperty().addListener((_, _, _) -> onChange.run());
        }
        return probe.getFill() instanceof Color color ? color : Color.GRAY;
    }
}
