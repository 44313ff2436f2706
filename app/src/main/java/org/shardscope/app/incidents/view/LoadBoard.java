package org.shardscope.app.incidents.view;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.app.incidents.history.IncidentHistory;
import org.shardscope.app.incidents.history.LoadChart;
import org.shardscope.app.monitor.board.Board;
import org.shardscope.app.monitor.board.Chart;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.InnoDbGauge;

/** The history's load or gauges in the form that the Monitor's charts draw. */
record LoadBoard(Board board, LoadChart load) {
    /** One colour is left for the sum of the others. */
    static final int MOST_SERIES = 7;

    private static final int LONGEST_NAME = 48;
    private static final Measure SESSIONS = new Measure("sessions");
    private static final Map<InnoDbGauge, String> GAUGES = ImmutableMap.of(
            InnoDbGauge.DISK_READS, "Reads from disk/s",
            InnoDbGauge.READ_REQUESTS, "Buffer pool reads/s",
            InnoDbGauge.HISTORY_LENGTH, "History list length",
            InnoDbGauge.CONNECTIONS, "Connections");

    /** A series that was among the lines {@code before} keeps its colour, whatever its rank now. */
    static LoadBoard ofLoad(LoadChart load, Timeline axis, List<Chart.Line> before) {
        Subject focus = axis.focus();
        Set<String> names = new LinkedHashSet<>();
        for (LoadChart.Series series : load.series()) {
            String name = Ascii.truncate(series.name(), LONGEST_NAME, "…");
            names.add(names.contains(name) ? "%s (%d)".formatted(name, names.size() + 1) : name);
        }
        Map<String, String> kept = before.stream()
                .filter(line -> names.contains(line.name()))
                .collect(Collectors.toMap(Chart.Line::name, Chart.Line::color));
        Iterator<String> free = IntStream.rangeClosed(0, MOST_SERIES)
                .mapToObj(LoadBoard::color)
                .filter(color -> !kept.containsValue(color))
                .iterator();
        List<Chart.Line> lines = new ArrayList<>();
        names.forEach(name -> lines.add(new Chart.Line(
                name,
                kept.containsKey(name) ? kept.get(name) : free.next(),
                focus,
                new Measure("sessions." + lines.size()))));
        List<Frame> frames = load.points().stream()
                .map(point -> {
                    Map<Measure, Figure> figures = new HashMap<>();
                    for (int i = 0; i < lines.size(); i++) {
                        figures.put(
                                lines.get(i).measure(),
                                Figure.of(point.sessions().get(i)));
                    }
                    double total = point.total();
                    figures.put(
                            SESSIONS, new Figure(total, total, total, point.complete() ? 0 : Figure.MISSING.gapBits()));
                    return new Frame(point.time(), Map.of(focus, new Readings(figures)));
                })
                .toList();
        Chart chart = new Chart(
                SESSIONS, "Average active sessions", "", lines, List.of(), "No session was seen active.", true);
        return new LoadBoard(board(axis, frames, List.of(chart)), load);
    }

    /** One for each of the load's series. */
    List<Chart.Line> lines() {
        return board.charts().stream()
                .filter(Chart::stacked)
                .flatMap(chart -> chart.lines().stream())
                .toList();
    }

    private static String color(int series) {
        return "-color-series-" + series;
    }

    static LoadBoard ofGauges(Map<InnoDbGauge, List<IncidentHistory.GaugePoint>> gauges, Timeline axis) {
        Subject focus = axis.focus();
        Map<Interval, Map<Measure, Figure>> figures = new TreeMap<>(Comparator.comparingLong(Interval::start));
        List<Chart> charts = new ArrayList<>();
        GAUGES.forEach((gauge, title) -> {
            Measure measure = new Measure(title);
            List<IncidentHistory.GaugePoint> points = gauges.getOrDefault(gauge, List.of());
            points.forEach(point ->
                    figures.computeIfAbsent(point.time(), _ -> new HashMap<>()).put(measure, Figure.of(point.value())));
            charts.add(new Chart(
                    measure,
                    title,
                    "",
                    points.isEmpty() ? List.of() : List.of(new Chart.Line(focus.name(), color(0), focus, measure)),
                    List.of(),
                    "Not known"));
        });
        List<Frame> frames = figures.entrySet().stream()
                .map(at -> new Frame(at.getKey(), Map.of(focus, new Readings(at.getValue()))))
                .toList();
        return new LoadBoard(board(axis, frames, charts), new LoadChart(List.of(), List.of()));
    }

    private static Board board(Timeline axis, List<Frame> frames, List<Chart> row) {
        return new Board(
                new Timeline(axis.range(), axis.focus(), frames, axis.events()), List.of(row), Optional.empty());
    }

    /** A series' mean over the part of the span that was watched; NaN if none was. */
    double mean(int series, Interval span) {
        List<LoadChart.Point> points = within(span).toList();
        return points.stream()
                        .mapToDouble(point ->
                                point.sessions().get(series) * point.time().length())
                        .sum()
                / points.stream().mapToDouble(point -> point.time().length()).sum();
    }

    Optional<Long> busiest(Interval span) {
        return within(span)
                .max(Comparator.comparingDouble(LoadChart.Point::total))
                .map(point -> Math.min(span.end(), point.time().end()));
    }

    private Stream<LoadChart.Point> within(Interval span) {
        return load.points().stream().filter(point -> point.time().overlaps(span));
    }
}
