package org.shardscope.app.monitor.chart;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import javafx.geometry.VPos;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;
import javafx.scene.shape.StrokeLineJoin;
import javafx.scene.text.Font;
import javafx.scene.text.TextAlignment;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.Sampler;
import org.shardscope.app.ui.Look;

/** Draws lines over a timeline. It repaints only when its data, size or theme changes, and only while on screen. */
final class Plot extends Region {
    static final double LEFT = 54;
    static final double RIGHT = 14;

    private static final double TOP = 8;
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneId.systemDefault());
    private static final int TIME_TICKS = 6;

    /**
     * What stays the same on a plot.
     *
     * @param leastTop the value axis reaches at least this, so that an idle cluster's ripple looks as small as it is
     */
    record Axes(String unit, double leastTop, boolean showsTimes) {}

    /** What a plot shows; {@code note} stands in its middle, unless it is empty. */
    record Content(Timeline timeline, List<Series> lines, List<Double> thresholds, String note) {}

    private final Canvas canvas = new Canvas();
    private final GraphicsContext pen = canvas.getGraphicsContext2D();
    private final Palette palette = new Palette(this::invalidate);
    private final Axes axes;
    private Content content = new Content(new Timeline(List.of(), Duration.ZERO), List.of(), List.of(), "");
    private Scale scale = Scale.covering(1);
    private boolean painted;

    Plot(Axes axes) {
        this.axes = axes;
        canvas.setManaged(false);
        pen.setFont(Font.font(Look.TEXT_FONT, 11));
        pen.setTextBaseline(VPos.CENTER);
        getChildren().addAll(canvas, palette);
        setMinHeight(60);
        setPrefHeight(100 + bottomMargin());
    }

    void show(Content shown) {
        content = shown;
        invalidate();
    }

    private void invalidate() {
        painted = false;
        requestLayout();
    }

    double x(double position) {
        return LEFT + position * (getWidth() - LEFT - RIGHT);
    }

    double bottomMargin() {
        return axes.showsTimes() ? 24 : 8;
    }

    private double y(double value) {
        return TOP + (1 - value / scale.top()) * (getHeight() - TOP - bottomMargin());
    }

    @Override
    protected void layoutChildren() {
        if (painted && canvas.getWidth() == getWidth() && canvas.getHeight() == getHeight()) {
            return;
        }
        painted = true;
        canvas.setWidth(getWidth());
        canvas.setHeight(getHeight());
        pen.clearRect(0, 0, getWidth(), getHeight());
        scale = Scale.covering(highest());
        paintThrottledSpans();
        paintValueAxis();
        paintTimeAxis();
        content.lines().forEach(this::paintLine);
        content.thresholds().forEach(this::paintThreshold);
        pen.setFill(palette.color("-color-fg-muted"));
        pen.setTextAlign(TextAlignment.CENTER);
        pen.fillText(content.note(), x(0.5), y(scale.top() * 0.62));
    }

    private double highest() {
        double highest = axes.leastTop();
        for (double threshold : content.thresholds()) {
            highest = Math.max(highest, threshold * 1.5);
        }
        for (Series line : content.lines()) {
            for (Sample sample : content.timeline().samples()) {
                highest = Math.max(highest, line.value().apply(sample).orElse(0));
            }
        }
        return highest;
    }

    private void paintThrottledSpans() {
        Timeline timeline = content.timeline();
        pen.setFill(palette.color("-color-throttled"));
        for (List<Sample> run : timeline.runs(Sample::throttled)) {
            double halfPeriod =
                    Sampler.PERIOD.toMillis() / 2.0 / timeline.span().toMillis();
            double from = Math.floor(x(Math.max(0, timeline.position(run.getFirst()) - halfPeriod)));
            double to = Math.ceil(x(Math.min(1, timeline.position(run.getLast()) + halfPeriod)));
            pen.fillRect(from, TOP, to - from, y(0) - TOP);
        }
    }

    private void paintValueAxis() {
        pen.setTextAlign(TextAlignment.RIGHT);
        for (int i = 0; i <= scale.steps(); i++) {
            double y = Math.floor(y(i * scale.step()));
            pen.setFill(palette.color(i == 0 ? "-color-border-default" : "-color-grid"));
            pen.fillRect(LEFT, y, x(1) - LEFT, 1);
            pen.setFill(palette.color("-color-fg-muted"));
            pen.fillText(Figures.plain(i * scale.step()) + axes.unit(), LEFT - 8, y);
        }
    }

    private void paintTimeAxis() {
        if (content.timeline().samples().isEmpty()) {
            return;
        }
        long span = content.timeline().span().toMillis();
        long step = span <= 60_000 ? span / TIME_TICKS : 60_000;
        long end = content.timeline().samples().getLast().time().toEpochMilli();
        pen.setTextAlign(TextAlignment.CENTER);
        for (long tick = end - end % step; tick > end - span; tick -= step) {
            double x = Math.floor(x(1 - (double) (end - tick) / span));
            pen.setFill(palette.color("-color-grid"));
            pen.fillRect(x, TOP, 1, y(0) - TOP);
            if (axes.showsTimes() && x < getWidth() - 28) {
                pen.setFill(palette.color("-color-fg-muted"));
                pen.fillText(CLOCK.format(Instant.ofEpochMilli(tick)), x, y(0) + 13);
            }
        }
    }

    private void paintLine(Series line) {
        Color color = palette.color(line.color());
        pen.setStroke(color);
        pen.setFill(color);
        pen.setLineWidth(1.6);
        pen.setLineJoin(StrokeLineJoin.BEVEL);
        for (List<Sample> run :
                content.timeline().runs(sample -> line.value().apply(sample).isPresent())) {
            double[] xs = run.stream()
                    .mapToDouble(sample -> x(content.timeline().position(sample)))
                    .toArray();
            double[] ys = run.stream()
                    .mapToDouble(sample -> y(line.value().apply(sample).orElseThrow()))
                    .toArray();
            if (xs.length == 1) {
                pen.fillOval(xs[0] - 1.5, ys[0] - 1.5, 3, 3);
            } else {
                pen.strokePolyline(xs, ys, xs.length);
            }
        }
    }

    private void paintThreshold(double threshold) {
        double y = Math.floor(y(threshold)) + 0.5;
        pen.setStroke(palette.color("-color-danger-fg"));
        pen.setLineWidth(1);
        pen.setLineDashes(5, 5);
        pen.strokeLine(LEFT, y, x(1), y);
        pen.setLineDashes();
    }
}
