package org.shardscope.app.monitor.chart;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import javafx.css.PseudoClass;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.shardscope.app.monitor.board.Chart;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.ui.Widgets;

/** A plot under its title. The title has the legend, or in a small plot the value at the crosshair and the threshold. */
final class ChartPane extends VBox {
    private final Label title = Widgets.wholeOnHover(Widgets.label("", "panel-title"));
    private final Label note = Widgets.elided("", Styles.TEXT_MUTED);
    private final Legend legend;
    private final Plot plot;
    private final boolean small;

    ChartPane(Plot plot, boolean small, TimeAxis axis) {
        this.small = small;
        this.plot = plot;
        legend = new Legend(axis);
        // A small plot's value matters more than the end of its title, and a large one's title more than its note.
        (small ? note : title).setMinWidth(USE_PREF_SIZE);
        note.setPrefWidth(small ? USE_COMPUTED_SIZE : 0);
        pseudoClassStateChanged(PseudoClass.getPseudoClass("small"), small);
        HBox header = new HBox(title, note, legend);
        header.getStyleClass().add("panel-header");
        header.setMinWidth(0);
        VBox.setVgrow(plot, Priority.ALWAYS);
        HBox.setHgrow(this, Priority.ALWAYS);
        setMinWidth(0);
        setPrefWidth(100);
        getChildren().addAll(header, plot);
    }

    Plot plot() {
        return plot;
    }

    void show(Chart chart, Timeline timeline) {
        plot.show(chart, timeline);
        title.setText(chart.title());
        List<Legend.Key> keys = new ArrayList<>();
        if (!small) {
            note.setText(chart.note());
            // A stack's names are too long for this row, and its screen lists them.
            chart.lines().stream()
                    .filter(_ -> !chart.stacked())
                    .forEach(line -> keys.add(Legend.Key.of(line, timeline.focus())));
        }
        long latest = chart.thresholds().stream()
                .mapToLong(threshold -> threshold.spans().getLast().end())
                .max()
                .orElse(0);
        String inForce = chart.thresholds().stream()
                .filter(threshold -> threshold.spans().getLast().end() == latest)
                .map(threshold -> Figures.round(chart.measure(), threshold.value()))
                .collect(Collectors.joining(", "));
        if (!inForce.isEmpty()) {
            keys.add(new Legend.Key(small ? inForce : "Threshold " + inForce, "-color-danger-fg", "dash-swatch"));
        }
        legend.show(keys);
    }

    /** Takes the frame under the crosshair, or else the newest. */
    void showValueIn(Optional<Frame> frame) {
        if (small) {
            Chart chart = plot.chart();
            note.setText(frame.filter(_ -> !chart.lines().isEmpty())
                    .map(at -> Figures.text(
                            chart.measure(), at.figure(plot.timeline().focus(), chart.measure())))
                    .orElse(""));
        }
    }
}
