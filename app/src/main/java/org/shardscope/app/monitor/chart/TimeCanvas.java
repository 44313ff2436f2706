package org.shardscope.app.monitor.chart;

import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.canvas.Canvas;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;
import javafx.scene.text.Font;
import javafx.scene.text.TextAlignment;
import org.shardscope.app.monitor.board.Board;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.ui.Look;

/** A picture over a time axis, with its markers and crosshair. It repaints only when its data, size or theme changes. */
abstract class TimeCanvas extends Region {
    static final double TOP = 8;

    private static final double RIGHT = 14;
    private static final double TICK_ROOM = 76;

    /** On a narrower picture, the markers' lines would hide the figures. */
    private static final double ROOM_FOR_MARKER_LINES = 500;

    /** What lies over the picture. */
    record Marks(OptionalLong pointed, OptionalLong pinned, Optional<Interval> selected) {}

    private final Canvas canvas = new Canvas();
    private final ChartPalette palette;
    private final Region crosshair = new Region();
    private final Region pin = new Region();
    private final Region selection = new Region();
    private final double left;
    private final boolean showsTimes;
    private Timeline timeline = Board.EMPTY.timeline();
    private Marks marks = new Marks(OptionalLong.empty(), OptionalLong.empty(), Optional.empty());
    private boolean painted;

    TimeCanvas(double left, boolean showsTimes, ChartPalette palette) {
        this.palette = palette;
        this.left = left;
        this.showsTimes = showsTimes;
        crosshair.getStyleClass().add("crosshair");
        pin.getStyleClass().add("pinned-moment");
        selection.getStyleClass().add("selected-span");
        for (Node part : List.of(canvas, selection, pin, crosshair)) {
            part.setManaged(false);
            part.setMouseTransparent(true);
        }
        pen().setFont(Font.font(Look.TEXT_FONT, 11));
        pen().setTextBaseline(VPos.CENTER);
        getChildren().addAll(canvas, selection, pin, crosshair);
        setMinSize(0, 40);
        setPrefSize(100, showsTimes ? 96 : 80);
    }

    /** Paints all but the time axis and the markers. */
    abstract void paint();

    final GraphicsContext pen() {
        return canvas.getGraphicsContext2D();
    }

    final Color color(String role) {
        return palette.color(role);
    }

    final Timeline timeline() {
        return timeline;
    }

    final void setTimeline(Timeline shown) {
        timeline = shown;
        invalidate();
    }

    final void mark(Marks shown) {
        marks = shown;
        place(crosshair, marks.pointed());
        place(pin, marks.pinned());
        selection.setVisible(marks.selected().filter(timeline.range()::overlaps).isPresent());
        marks.selected().ifPresent(span -> {
            double from = Math.floor(Math.max(left, x(span.start())));
            selection.resizeRelocate(
                    from, TOP, Math.max(2, Math.ceil(Math.min(right(), x(span.end()))) - from), bottom() - TOP);
        });
    }

    private void place(Region line, OptionalLong time) {
        line.setVisible(time.isPresent() && timeline.range().contains(time.getAsLong()));
        time.ifPresent(at -> line.resizeRelocate(Math.floor(x(at)), TOP, 1, bottom() - TOP));
    }

    final void invalidate() {
        painted = false;
        requestLayout();
    }

    final double left() {
        return left;
    }

    final double right() {
        return Math.max(left + 1, getWidth() - RIGHT);
    }

    final double bottom() {
        return getHeight() - (showsTimes ? 22 : 6);
    }

    final double x(long time) {
        return left
                + (right() - left)
                        * (time - timeline.range().start())
                        / timeline.range().length();
    }

    /** From 0 at the axis's left end to 1 at its right. */
    final double position(double x) {
        return (x - left) / (right() - left);
    }

    final long time(double x) {
        return timeline.range().start()
                + Math.round(position(x) * timeline.range().length());
    }

    /** Fills the visible part of a stretch of time, at least a pixel wide. */
    final void fill(Interval time, double top, double height) {
        double from = Math.floor(Math.max(left, x(time.start())));
        double to = Math.ceil(Math.min(right(), x(time.end())));
        if (time.overlaps(timeline.range())) {
            pen().fillRect(from, top, Math.max(1, to - from), height);
        }
    }

    /** Writes in the middle of a stretch of time, if there is room. */
    final void label(String text, Interval time, double y) {
        double from = Math.max(left, x(time.start()));
        double to = Math.min(right(), x(time.end()));
        if (to - from > 6 * text.length()) {
            write(text, (from + to) / 2, y, TextAlignment.CENTER);
        }
    }

    final void write(String text, double x, double y, TextAlignment alignment) {
        pen().setFill(color("-color-fg-muted"));
        pen().setTextAlign(alignment);
        pen().fillText(text, x, y);
    }

    @Override
    protected final void layoutChildren() {
        if (painted && canvas.getWidth() == getWidth() && canvas.getHeight() == getHeight()) {
            return;
        }
        painted = true;
        canvas.setWidth(getWidth());
        canvas.setHeight(getHeight());
        pen().clearRect(0, 0, getWidth(), getHeight());
        paintTimeAxis();
        paint();
        paintMarkers();
        mark(marks);
    }

    private void paintTimeAxis() {
        TimeTicks ticks =
                TimeTicks.along(timeline.range(), (int) ((right() - left) / TICK_ROOM), ZoneId.systemDefault());
        for (long tick : ticks.times()) {
            double x = Math.floor(x(tick));
            pen().setFill(color("-color-grid"));
            pen().fillRect(x, TOP, 1, bottom() - TOP);
            if (showsTimes && x < getWidth() - 28) {
                write(Figures.clock(tick, ticks.pattern()), x, bottom() + 12, TextAlignment.CENTER);
            }
        }
    }

    private void paintMarkers() {
        Set<Double> taken = new HashSet<>();
        List<Event> gravestFirst = timeline.events().stream()
                .sorted(Comparator.comparing(Event::kind))
                .toList();
        for (Event event : gravestFirst) {
            double x = Math.floor(x(event.time()));
            if (timeline.range().contains(event.time()) && taken.add(x)) {
                Color color = color(Legend.colorOf(event.kind()));
                pen().setFill(color.deriveColor(0, 1, 1, getWidth() < ROOM_FOR_MARKER_LINES ? 0 : 0.3));
                pen().fillRect(x, TOP, 1, bottom() - TOP);
                pen().setFill(color);
                pen().fillPolygon(new double[] {x - 4, x + 5, x + 0.5}, new double[] {1, 1, TOP}, 3);
            }
        }
    }
}
