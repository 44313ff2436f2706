package org.shardscope.app.monitor.chart;

import atlantafx.base.theme.Styles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.animation.AnimationTimer;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Point2D;
import javafx.scene.SnapshotParameters;
import javafx.scene.control.Label;
import javafx.scene.image.Image;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.scene.transform.Transform;
import org.shardscope.app.monitor.board.Board;
import org.shardscope.app.monitor.board.Chart;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** A board's charts on one time axis, with one crosshair. */
public final class BoardView extends Region {
    private static final double READOUT_GAP = 14;

    /** Events within this many pixels of the pointer are named. */
    private static final double EVENT_REACH = 5;

    private record Pointer(TimeCanvas canvas, double x, double y) {}

    private final VBox rows = new VBox();
    private final Label caption = Widgets.elided("", Styles.TEXT_MUTED);
    private final Readout readout = new Readout();
    private final List<ChartPane> panes = new ArrayList<>();
    private final List<TimeCanvas> canvases = new ArrayList<>();
    private final ChartPalette palette = new ChartPalette(() -> canvases.forEach(TimeCanvas::invalidate));
    private final boolean selects;
    private final TimeAxis axis;
    private final Gestures gestures;
    private final Legend sharedLegend;
    private final VBox content;
    /** Building a view and painting all its plots in one frame would hold the window up, so new plots come a frame apart. */
    private final AnimationTimer revealing = new AnimationTimer() {
        @Override
        public void handle(long now) {
            reveal(revealed + 1);
        }
    };

    private int revealed;
    private Optional<HeatPane> heatPane = Optional.empty();
    private Optional<Pointer> pointer = Optional.empty();
    private Board board = Board.EMPTY;

    /** Where it {@code selects}, a drag marks a span instead of panning. */
    public BoardView(ObservableValue<Board> boards, TimeAxis axis, boolean selects) {
        this.selects = selects;
        this.axis = axis;
        gestures = new Gestures(axis, selects);
        sharedLegend = new Legend(axis);
        setId("charts");
        caption.setId("chart-caption");
        HBox footer = new HBox(caption, sharedLegend);
        footer.getStyleClass().add("chart-footer");
        VBox.setVgrow(rows, Priority.ALWAYS);
        content = new VBox(rows, footer);
        getChildren().addAll(palette, content, readout);
        setMinSize(0, 0);
        setFocusTraversable(true);
        setAccessibleText("Charts. The arrow keys pick a moment, and plus and minus zoom.");
        addEventHandler(MouseEvent.MOUSE_PRESSED, _ -> requestFocus());
        setOnKeyPressed(key -> gestures.press(key, board.timeline()));
        // Until the time that the axis has moved to is read, the board before stands on it.
        boards.subscribe(read -> show(
                axis.isLive()
                                && read.timeline().range().length()
                                        == axis.range().length()
                        ? read
                        : read.over(axis.range())));
        axis.viewportProperty().subscribe((_, _) -> show(board.over(axis.range())));
        axis.pinnedProperty().subscribe(this::point);
        axis.selectionProperty().subscribe(this::point);
    }

    private void show(Board shown) {
        boolean sameLayout = shape(shown).equals(shape(board));
        board = shown;
        if (!sameLayout) {
            rebuild();
        }
        Timeline timeline = shown.timeline();
        List<Chart> charts = shown.charts();
        for (int i = 0; i < revealed; i++) {
            panes.get(i).show(charts.get(i), timeline);
        }
        heatPane.ifPresent(pane -> pane.show(shown.heat().orElseThrow(), timeline));
        caption.setText(
                timeline.frames().isEmpty()
                        ? (shape(shown).isEmpty() ? "Reading the history…" : "Nothing was recorded in this time")
                        : "%s  ·  %s to %s  ·  a point every %s"
                                        .formatted(
                                                timeline.focus().name(),
                                                Figures.clock(timeline.range().start(), "d MMM HH:mm:ss"),
                                                Figures.moment(timeline.range().end()),
                                                Words.period(Duration.ofMillis(
                                                        Math.max(50, Math.round(timeline.step() / 50.0) * 50))))
                                + (selects ? "  ·  drag to select a span, click for a moment" : ""));
        sharedLegend.show(sharedKeys());
        point();
    }

    private void reveal(int count) {
        for (; revealed < Math.min(count, panes.size()); revealed++) {
            panes.get(revealed).show(board.charts().get(revealed), board.timeline());
            panes.get(revealed).setVisible(true);
        }
        if (revealed == panes.size()) {
            revealing.stop();
            point();
        }
    }

    private static List<Integer> shape(Board board) {
        return board.heat().isPresent()
                ? List.of(0)
                : board.rows().stream().map(List::size).toList();
    }

    private List<Legend.Key> sharedKeys() {
        Timeline timeline = board.timeline();
        Stream<Legend.Key> lines = board.rows().stream()
                .filter(row -> row.size() > 1)
                .flatMap(List::stream)
                .flatMap(chart -> chart.lines().stream())
                .map(line -> Legend.Key.of(line, timeline.focus()));
        Stream<Legend.Key> markers =
                timeline.events().stream().map(Event::kind).distinct().sorted().map(Legend.Key::of);
        Stream<Legend.Key> shading = Stream.of(new Legend.Key("Throttled", "-color-throttled", "area-swatch"))
                .filter(_ -> board.heat().isEmpty()
                        && timeline.frames().stream().anyMatch(frame -> frame.throttled(timeline.focus())));
        return Stream.of(lines, markers, shading)
                .flatMap(Function.identity())
                .distinct()
                .toList();
    }

    private void rebuild() {
        rows.getChildren().clear();
        panes.clear();
        revealed = 0;
        revealing.start();
        canvases.clear();
        pointer = Optional.empty();
        for (int i = 0; i < board.rows().size(); i++) {
            List<Chart> charts = board.rows().get(i);
            boolean aboveItsLike =
                    i + 1 < board.rows().size() && board.rows().get(i + 1).size() == charts.size();
            HBox row = new HBox();
            for (Chart chart : charts) {
                panes.add(new ChartPane(new Plot(chart, !aboveItsLike, palette), charts.size() > 1, axis));
                panes.getLast().setVisible(false);
                canvases.add(panes.getLast().plot());
                row.getChildren().add(panes.getLast());
            }
            VBox.setVgrow(row, Priority.ALWAYS);
            rows.getChildren().add(row);
        }
        heatPane = board.heat().map(heat -> new HeatPane(new HeatMap(heat, palette), axis));
        heatPane.ifPresent(pane -> {
            canvases.add(pane.map());
            rows.getChildren().add(pane);
        });
        for (TimeCanvas canvas : canvases) {
            gestures.watch(canvas);
            canvas.addEventHandler(MouseEvent.ANY, event -> {
                // The readout would hide the span that is being selected.
                boolean dragging = selects && event.getButton() != MouseButton.NONE && !event.isStillSincePress();
                boolean over = !dragging
                        && event.getEventType() != MouseEvent.MOUSE_EXITED
                        && canvas.contains(event.getX(), event.getY());
                pointer = over ? Optional.of(new Pointer(canvas, event.getX(), event.getY())) : Optional.empty();
                point();
            });
        }
    }

    private void point() {
        Timeline timeline = board.timeline();
        OptionalLong time = pointer.stream()
                .mapToLong(at -> at.canvas().time(at.x()))
                .filter(timeline.range()::contains)
                .findFirst();
        OptionalLong pinned = axis.pinnedProperty().get();
        Optional<Interval> selected = axis.selectionProperty().get().filter(_ -> selects);
        canvases.forEach(canvas -> canvas.mark(new TimeCanvas.Marks(time, pinned, selected)));
        OptionalLong valued = time.isPresent() ? time : pinned;
        Optional<Frame> frame = valued.isPresent()
                ? timeline.at(valued.getAsLong())
                : timeline.frames().reversed().stream().findFirst();
        panes.forEach(pane -> pane.showValueIn(frame));
        readout.setVisible(false);
        pointer.filter(_ -> time.isPresent()).ifPresent(at -> showReadout(at, frame));
    }

    private void showReadout(Pointer at, Optional<Frame> frame) {
        List<Event> near = board.timeline().events().stream()
                .filter(event -> Math.abs(at.canvas().x(event.time()) - at.x()) <= EVENT_REACH)
                .toList();
        if (frame.isEmpty() && near.isEmpty()) {
            return;
        }
        readout.setVisible(true);
        readout.show(frame, chartsAt(at), near);
        Point2D place = sceneToLocal(at.canvas().localToScene(at.x(), TimeCanvas.TOP));
        double toTheLeft = place.getX() - READOUT_GAP - readout.getWidth();
        readout.relocate(
                Math.rint(
                        toTheLeft > 0
                                ? toTheLeft
                                : Math.max(0, Math.min(place.getX() + READOUT_GAP, getWidth() - readout.getWidth()))),
                Math.rint(Math.max(0, Math.min(place.getY(), getHeight() - readout.getHeight()))));
    }

    private List<Chart> chartsAt(Pointer at) {
        if (at.canvas() instanceof HeatMap map) {
            Subject row = map.subjectAt(at.x(), at.y());
            Measure measure = map.heat().measure();
            return List.of(new Chart(
                    measure,
                    "",
                    "",
                    List.of(new Chart.Line(row.name(), "-color-heat-high", row, measure)),
                    List.of(),
                    ""));
        }
        // Two charts fit in one readout, unless each has many lines of its own.
        boolean together = panes.size() == 2
                && board.charts().stream()
                                .flatMap(chart -> chart.lines().stream())
                                .map(Chart.Line::name)
                                .distinct()
                                .count()
                        <= 10;
        return panes.stream()
                .map(ChartPane::plot)
                .filter(plot -> together || plot.equals(at.canvas()))
                .map(Plot::chart)
                .toList();
    }

    /** The charts as they are, without the pointer's marks. */
    public Image picture() {
        reveal(panes.size());
        pointer = Optional.empty();
        point();
        SnapshotParameters parameters = new SnapshotParameters();
        parameters.setFill(palette.color("-color-panel"));
        parameters.setTransform(Transform.scale(2, 2));
        return snapshot(parameters, null);
    }

    @Override
    protected void layoutChildren() {
        content.resizeRelocate(0, 0, getWidth(), getHeight());
    }
}
