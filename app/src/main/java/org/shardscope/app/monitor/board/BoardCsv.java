package org.shardscope.app.monitor.board;

import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.CsvWriter;

/** Writes what a board shows as CSV: a row for each figure. */
public final class BoardCsv {
    private static final List<String> HEADER =
            List.of("from", "to", "subject", "measure", "lowest", "mean", "highest", "gap");

    private record Series(Subject subject, Measure measure) {}

    private BoardCsv() {}

    public static void write(Board board, Writer out) throws IOException {
        Timeline timeline = board.timeline();
        Set<Series> drawn = new LinkedHashSet<>();
        for (Chart chart : board.charts()) {
            chart.lines().forEach(line -> drawn.add(new Series(line.subject(), line.measure())));
        }
        board.heat().ifPresent(heat -> heat.rows().forEach(row -> drawn.add(new Series(row, heat.measure()))));
        boolean sourced = timeline.frames().stream().anyMatch(Frame::filled);
        CsvWriter csv = new CsvWriter(
                out,
                Stream.concat(HEADER.stream(), Stream.of("source").filter(_ -> sourced))
                        .toList());
        List<String> recorded = sourced ? List.of("recorded") : List.of();
        Frame previous = null;
        for (Frame frame : timeline.frames()) {
            // Without these rows, a chart made from the file would draw a line across that time.
            if (previous != null && !frame.time().follows(previous.time())) {
                for (Series series : drawn) {
                    row(csv, previous.time().until(frame.time()), series, Figure.MISSING, recorded);
                }
            }
            for (Series series : drawn) {
                row(
                        csv,
                        frame.time(),
                        series,
                        frame.figure(series.subject(), series.measure()),
                        frame.filled() ? List.of("Prometheus") : recorded);
            }
            previous = frame;
        }
        for (Chart chart : board.charts()) {
            Series series = new Series(timeline.focus(), chart.measure().threshold());
            for (Chart.Threshold threshold : chart.thresholds()) {
                for (Interval span : threshold.spans()) {
                    row(csv, span, series, Figure.of(threshold.value()), recorded);
                }
            }
        }
    }

    private static void row(CsvWriter csv, Interval time, Series series, Figure figure, List<String> source)
            throws IOException {
        csv.text(Instant.ofEpochMilli(time.start()).toString());
        csv.text(Instant.ofEpochMilli(time.end()).toString());
        csv.text(series.subject().name());
        csv.text(series.measure().key());
        for (double value : new double[] {figure.low(), figure.mean(), figure.high()}) {
            csv.number(figure.known() ? Figures.digits(value) : null);
        }
        csv.text(
                figure.unbroken() ? null : figure.gaps().stream().map(Gap::word).collect(Collectors.joining(", ")));
        for (String cell : source) {
            csv.text(cell);
        }
        csv.endRow();
    }
}
