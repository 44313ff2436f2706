package org.shardscope.app.incidents.view;

import java.util.Arrays;
import javafx.scene.Node;
import javafx.scene.layout.Pane;
import javafx.scene.shape.SVGPath;

/** A few values as bars that fit a table's cell. A zero has a sliver, and an unknown value nothing. */
final class Sparkline {
    private static final double WIDTH = 52;
    private static final double HEIGHT = 14;
    private static final double WIDEST_BAR = 9;

    private Sparkline() {}

    static Node of(double[] values) {
        double highest = Arrays.stream(values).filter(value -> value > 0).max().orElse(1);
        double step = Math.min(WIDEST_BAR, WIDTH / values.length);
        double bar = step > 3 ? step - 1 : step;
        // One outline, which is drawn several times as fast as a shape for each bar.
        StringBuilder path = new StringBuilder("M0 " + HEIGHT);
        for (int i = 0; i < values.length; i++) {
            double height = Double.isNaN(values[i]) ? 0 : Math.max(1, Math.round(values[i] / highest * HEIGHT));
            path.append('V').append(HEIGHT - height).append('H').append((float) (i * step + bar));
            if (bar < step) {
                path.append('V').append(HEIGHT).append('H').append((float) ((i + 1) * step));
            }
        }
        path.append('V').append(HEIGHT).append('z');
        SVGPath bars = new SVGPath();
        bars.setContent(path.toString());
        bars.getStyleClass().add("sparkline");
        Pane box = new Pane(bars);
        box.setMinSize(WIDTH, HEIGHT);
        box.setMaxSize(WIDTH, HEIGHT);
        return box;
    }
}
