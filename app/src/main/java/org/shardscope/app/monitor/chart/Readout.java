package org.shardscope.app.monitor.chart;

import atlantafx.base.theme.Styles;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import org.shardscope.app.monitor.board.Chart;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** The exact values under the pointer, and the events near it. */
final class Readout extends GridPane {
    private static final int MOST_EVENTS = 3;

    Readout() {
        getStyleClass().add("readout");
        setManaged(false);
        setMouseTransparent(true);
    }

    /** A column for each chart, and a row for each of their lines. */
    void show(Optional<Frame> frame, List<Chart> charts, List<Event> events) {
        getChildren().clear();
        frame.ifPresent(shown -> showFigures(shown, charts));
        for (Event event : events.subList(0, Math.min(MOST_EVENTS, events.size()))) {
            Label text = new Legend.Key(event.text(), Legend.colorOf(event.kind()), "marker-swatch").label();
            text.setMaxWidth(460);
            add(text, 0, getRowCount(), REMAINING, 1);
        }
        if (events.size() > MOST_EVENTS) {
            add(Widgets.muted("and %,d more".formatted(events.size() - MOST_EVENTS)), 0, getRowCount());
        }
        applyCss();
        autosize();
    }

    private void showFigures(Frame frame, List<Chart> charts) {
        add(Widgets.label(Figures.moment(frame.time().end()), "strong"), 0, 0);
        Map<String, Integer> rows = new HashMap<>();
        boolean merged = false;
        for (int column = 1; column <= charts.size(); column++) {
            Chart chart = charts.get(column - 1);
            add(Widgets.label(heading(chart.measure()), "figure", Styles.TEXT_MUTED), column, 0);
            for (Chart.Line line : chart.lines()) {
                if (chart.stacked() && line.in(frame).mean() == 0) {
                    continue;
                }
                if (rows.putIfAbsent(line.name(), rows.size() + 1) == null) {
                    add(Legend.Key.of(line, line.subject()).label(), 0, rows.size());
                }
                Figure figure = line.in(frame);
                merged |= figure.low() < figure.high();
                add(
                        Widgets.label(text(line.measure(), figure), "figure", "mono"),
                        column,
                        rows.getOrDefault(line.name(), 0));
            }
        }
        if (merged || frame.filled()) {
            add(
                    Widgets.muted((frame.filled() ? "From Prometheus, over the " : "Over the ")
                            + Words.period(Duration.ofMillis(frame.time().length())) + " before"),
                    0,
                    getRowCount(),
                    REMAINING,
                    1);
        }
    }

    private static String heading(Measure measure) {
        return measure.equals(Measure.QPS) ? "QPS" : measure.equals(Measure.LAG) ? "Lag" : Chart.titleOf(measure);
    }

    private static String text(Measure measure, Figure figure) {
        if (!figure.known()) {
            return Figures.text(measure, figure);
        }
        String value =
                measure.equals(Measure.LAG) ? Words.number(figure.high(), 3) + " s" : Figures.text(measure, figure);
        if (figure.low() < figure.high()) {
            value = measure.judgedByPeak()
                    ? "peak " + value
                    : "mean %s, peak %s".formatted(value, Figures.text(measure, figure.high()));
        }
        return figure.unbroken()
                ? value
                : value + ", partly " + figure.gaps().getFirst().word();
    }
}
