package org.shardscope.app.monitor.chart;

import atlantafx.base.controls.Spacer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.shardscope.app.monitor.sampling.Lag;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.ShardSample;
import org.shardscope.app.ui.Widgets;

/** Queries per second above replication lag, on one time axis and with one crosshair. */
public final class LoadCharts extends Region {
    private static final double READOUT_GAP = 14;

    private final Plot qps = new Plot(new Plot.Axes("", 10, false));
    private final Plot lag = new Plot(new Plot.Axes(" s", 0.1, true));
    private final HBox qpsLegend = legend();
    private final HBox lagLegend = legend();
    private final VBox plots;
    private final Region crosshair = new Region();
    private final Readout readout = new Readout();
    private final ObservableValue<Timeline> timeline;
    private List<Object> legendSubject = List.of();
    private OptionalDouble pointerX = OptionalDouble.empty();

    /** Draws the timeline as it changes. The note says where the lag comes from. */
    public LoadCharts(ObservableValue<Timeline> timeline, String lagNote) {
        this.timeline = timeline;
        setId("charts");
        getStyleClass().add("panel");
        plots = new VBox(
                header("Queries per second", "", qpsLegend), qps, header("Replication lag", lagNote, lagLegend), lag);
        VBox.setVgrow(qps, Priority.ALWAYS);
        VBox.setVgrow(lag, Priority.ALWAYS);
        crosshair.getStyleClass().add("crosshair");
        for (Node overlay : List.of(crosshair, readout)) {
            overlay.setManaged(false);
            overlay.setMouseTransparent(true);
        }
        getChildren().addAll(plots, crosshair, readout);
        setOnMouseMoved(event -> pointAt(OptionalDouble.of(event.getX())));
        setOnMouseExited(_ -> pointAt(OptionalDouble.empty()));
        timeline.subscribe(this::show);
    }

    private static HBox legend() {
        HBox legend = new HBox();
        legend.getStyleClass().add("legend");
        return legend;
    }

    private static HBox header(String title, String note, HBox legend) {
        HBox header = new HBox(Widgets.unclipped(title, "panel-title"), Widgets.muted(note), new Spacer(), legend);
        header.getStyleClass().add("panel-header");
        return header;
    }

    private void show(Timeline shown) {
        List<Series> qpsLines = new ArrayList<>(Series.perShard(shown.shards(), ShardSample::qps));
        qpsLines.add(new Series("Total", Series.TOTAL_COLOR, Sample::qps));
        List<Series> lagLines =
                Series.perShard(shown.shards(), shard -> shard.lag().value());
        List<Double> thresholds = shown.samples().reversed().stream()
                .map(Sample::thresholds)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
        qps.show(new Plot.Content(shown, qpsLines, List.of(), ""));
        lag.show(new Plot.Content(
                shown,
                lagLines,
                thresholds,
                throttlerOff(shown) ? "The throttler is off, so lag is not measured." : ""));
        List<Object> subject = List.of(shown.shards(), thresholds);
        if (!subject.equals(legendSubject)) {
            legendSubject = subject;
            qpsLegend.getChildren().setAll(qpsLines.stream().map(Series::key).toList());
            lagLegend.getChildren().setAll(lagLines.stream().map(Series::key).toList());
            thresholds.forEach(threshold -> lagLegend
                    .getChildren()
                    .add(Series.key(
                            "Threshold " + Figures.plain(threshold) + " s", "-color-danger-fg", "dash-swatch")));
            lagLegend.getChildren().add(Series.key("Throttled", "-color-throttled", "area-swatch"));
        }
        pointAt(pointerX);
    }

    private static boolean throttlerOff(Timeline shown) {
        return !shown.shards().isEmpty()
                && shown.samples().getLast().shards().stream().allMatch(shard -> shard.lag() == Lag.Unknown.OFF);
    }

    private void pointAt(OptionalDouble x) {
        pointerX = x;
        Optional<Sample> found = x.isPresent()
                ? timeline.getValue().at((x.getAsDouble() - qps.x(0)) / (qps.x(1) - qps.x(0)))
                : Optional.empty();
        crosshair.setVisible(found.isPresent());
        readout.setVisible(found.isPresent());
        found.ifPresent(sample -> {
            double at = Math.floor(qps.x(timeline.getValue().position(sample)));
            double top = qps.getLayoutY() + 8;
            crosshair.resizeRelocate(at, top, 1, getHeight() - lag.bottomMargin() - top);
            readout.show(sample);
            readout.applyCss();
            readout.autosize();
            boolean fitsLeft = at - READOUT_GAP - readout.getWidth() > Plot.LEFT;
            readout.relocate(fitsLeft ? at - READOUT_GAP - readout.getWidth() : at + READOUT_GAP, top);
        });
    }

    @Override
    protected void layoutChildren() {
        plots.resizeRelocate(0, 0, getWidth(), getHeight());
    }
}
