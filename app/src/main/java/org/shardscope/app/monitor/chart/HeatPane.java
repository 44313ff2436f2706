package org.shardscope.app.monitor.chart;

import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.shardscope.app.monitor.board.Chart;
import org.shardscope.app.monitor.board.Heat;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.ui.Widgets;

/** The heat map under its title, which names the hottest row and has the colour scale. */
final class HeatPane extends VBox {
    private final Label title = Widgets.unclipped("", "panel-title");
    private final Label note = Widgets.elided("", Styles.TEXT_MUTED);
    private final Legend scale;
    private final HeatMap map;

    HeatPane(HeatMap map, TimeAxis axis) {
        this.map = map;
        scale = new Legend(axis);
        note.setId("hottest");
        HBox header = new HBox(title, note, scale);
        header.getStyleClass().add("panel-header");
        VBox.setVgrow(map, Priority.ALWAYS);
        VBox.setVgrow(this, Priority.ALWAYS);
        getChildren().addAll(header, map);
    }

    HeatMap map() {
        return map;
    }

    void show(Heat heat, Timeline timeline) {
        map.show(heat, timeline);
        Measure measure = heat.measure();
        title.setText(Chart.titleOf(measure));
        note.setText(heat.hottest()
                .map(top -> "%s is hottest: a mean of %s, where the median is %s"
                        .formatted(
                                top.subject().name(),
                                Figures.text(measure, top.mean()),
                                Figures.text(measure, top.usual())))
                .orElse(heat.rows().size() > 1 && heat.highest() > 0 ? "None stands out" : ""));
        scale.show(List.of(
                new Legend.Key("0 to " + Figures.text(measure, heat.highest()), "-color-heat-high", "heat-swatch"),
                new Legend.Key("No figure", "-color-heat-gap", "area-swatch")));
    }
}
