package org.shardscope.app.monitor.board;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.monitor.board.Chart.Line;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.series.Downsampler;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.monitor.series.Subject.Depth;
import org.shardscope.client.tablet.StatementKind;

/** Reads a request's frames from the history, and chooses the charts and their lines. */
public final class BoardBuilder {
    static final List<Measure> QUERY_MEASURES = List.of(Measure.LATENCY, Measure.SLOW, Measure.ERRORS);

    private static final int MOST_LINES = 8;
    private static final int MOST_FRAMES_IN_SMALL_CHARTS = 320;

    private final Request request;
    private final Remarks remarks;
    private final Timeline timeline;
    private final Subject focus;
    private final List<Subject> children;
    private final List<Subject> thresholdsOf;

    private BoardBuilder(Request request, Remarks remarks, Timeline timeline) {
        this.request = request;
        this.remarks = remarks;
        this.timeline = timeline;
        focus = request.focus();
        Set<Subject> seen = new HashSet<>();
        timeline.frames().forEach(frame -> seen.addAll(frame.subjects().keySet()));
        Function<Depth, List<Subject>> below = depth -> seen.stream()
                .filter(subject -> subject.depth() == depth && focus.contains(subject))
                .sorted()
                .toList();
        children = below.apply(request.childDepth());
        thresholdsOf = focus.equals(Subject.CLUSTER) ? below.apply(Depth.KEYSPACE) : List.of(focus);
    }

    /** Blocks. */
    public static Board build(History history, Request request, Remarks remarks) throws InterruptedException {
        List<Frame> frames = history.read(request.range(), request.selection());
        if (frames.size() > MOST_FRAMES_IN_SMALL_CHARTS
                && (request.view() == View.QUERIES || request.view() == View.METRICS)) {
            Downsampler fewer = new Downsampler(request.range().length() / MOST_FRAMES_IN_SMALL_CHARTS);
            frames.forEach(fewer::add);
            frames = fewer.drain();
        }
        Timeline timeline = new Timeline(
                request.range(),
                request.focus(),
                frames,
                history.events(request.range()).stream()
                        .filter(event -> event.concerns(request.focus()))
                        .toList());
        return new BoardBuilder(request, remarks, timeline).board();
    }

    private Board board() {
        return switch (request.view()) {
            case LOAD -> plots(List.of(List.of(qps()), List.of(lag())));
            case QUERIES ->
                plots(List.of(
                        List.of(byKind()),
                        QUERY_MEASURES.stream()
                                .map(measure -> small(measure, remarks.noQueries()))
                                .toList()));
            case METRICS -> plots(metrics());
            case HEAT_MAP ->
                new Board(
                        timeline,
                        List.of(),
                        Optional.of(Heat.of(
                                request.heatMeasure(), children.isEmpty() ? List.of(focus) : children, timeline)));
        };
    }

    private Board plots(List<List<Chart>> rows) {
        return new Board(timeline, rows, Optional.empty());
    }

    private Chart qps() {
        List<Line> lines = highest(Measure.QPS);
        // Beside the total of many, each of them would lie flat.
        if (lines.size() != 1 && (lines.isEmpty() || children.size() <= MOST_LINES)) {
            lines.addAll(own(Measure.QPS, "Total"));
        }
        return new Chart(
                Measure.QPS,
                Chart.titleOf(Measure.QPS),
                note(remarks.ofQps(), lines),
                lines,
                List.of(),
                remarks.noQueries());
    }

    private Chart lag() {
        List<Line> lines = highest(Measure.LAG);
        String note = String.join(
                ". ",
                Stream.of(note("", lines), lagSource(), filledLag())
                        .filter(part -> !part.isEmpty())
                        .toList());
        if (lines.isEmpty()) {
            lines.addAll(own(Measure.LAG, "Lag"));
        }
        lines.addAll(highest(Measure.LEARNER_DELAY));
        return new Chart(
                Measure.LAG, Chart.titleOf(Measure.LAG), note, lines, thresholds(Measure.LAG), remarks.noLag());
    }

    /** What is wrong with the lag in Prometheus. A tablet's gauge keeps its last value while replication is stopped. */
    private String filledLag() {
        Subject scope = focus.upTo(Depth.SHARD);
        List<Frame> filled = timeline.frames().stream()
                .filter(frame -> frame.filled() && frame.has(scope, Measure.LAG))
                .toList();
        if (!filled.isEmpty()
                && filled.stream()
                        .noneMatch(frame -> frame.figure(scope, Measure.LAG).unbroken())) {
            return "Prometheus has it only where tablets measure it";
        }
        return filled.stream().anyMatch(frame -> frame.has(scope, Measure.LAG_BY_SERVER))
                ? "Prometheus misses a stopped replica"
                : "";
    }

    /** Where the lag in the time shown comes from. */
    private String lagSource() {
        Subject scope = focus.upTo(Depth.SHARD);
        if (!recorded(scope, Measure.LAG_BY_SERVER)) {
            return recorded(scope, Measure.LAG_BY_HEARTBEAT) ? remarks.ofHeartbeatLag() : "";
        }
        return recorded(scope, Measure.LAG_BY_HEARTBEAT)
                ? "From heartbeats, and without them from the servers, in whole seconds"
                : remarks.ofServerLag();
    }

    private String note(String usual, List<Line> lines) {
        if (request.childDepth() == Depth.KEYSPACE
                && !lines.isEmpty()
                && lines.stream()
                        .allMatch(line -> line.in(timeline.frames().getLast()).equals(Figure.MISSING))) {
            return "Each keyspace lacks a tablet. Pick one for its shards";
        }
        return children.size() > MOST_LINES && lines.size() == MOST_LINES
                ? "The %d highest of %,d".formatted(MOST_LINES, children.size())
                : usual;
    }

    private Chart byKind() {
        List<Line> lines = new ArrayList<>();
        for (StatementKind kind : StatementKind.values()) {
            if (recorded(focus, Measure.qpsOf(kind))) {
                String name = kind.name().charAt(0) + kind.name().substring(1).toLowerCase(Locale.ROOT);
                lines.add(new Line(name, color(lines.size()), focus, Measure.qpsOf(kind)));
            }
        }
        lines.addAll(own(Measure.QPS, "Total"));
        return new Chart(
                Measure.QPS, "Queries per second by kind", remarks.ofQps(), lines, List.of(), remarks.noQueries());
    }

    private List<List<Chart>> metrics() {
        Set<Measure> metrics = new TreeSet<>(Comparator.comparing(Measure::key));
        metrics.add(Measure.LAG);
        for (Frame frame : timeline.frames()) {
            Optional.ofNullable(frame.subjects().get(focus))
                    .ifPresent(readings -> readings.figures().keySet().stream()
                            .filter(Measure::isMetric)
                            .forEach(metrics::add));
        }
        List<Chart> charts = metrics.stream()
                .map(metric -> small(metric, metric.equals(Measure.LAG) ? remarks.noLag() : remarks.noMetrics()))
                .toList();
        if (charts.size() <= 3) {
            return charts.stream().map(List::of).toList();
        }
        int half = (charts.size() + 1) / 2;
        return List.of(charts.subList(0, half), charts.subList(half, charts.size()));
    }

    /** Small charts share a legend, so with too many subjects for one they draw only the whole. */
    private Chart small(Measure measure, String whyEmpty) {
        List<Line> lines = children.size() <= MOST_LINES ? highest(measure) : List.of();
        return new Chart(
                measure,
                measure.isMetric() ? measure.metricName() : Chart.titleOf(measure),
                "",
                lines.isEmpty()
                        ? own(measure, measure.isMetric() && children.size() > MOST_LINES ? "Worst" : focus.name())
                        : lines,
                thresholds(measure),
                whyEmpty);
    }

    private List<Chart.Threshold> thresholds(Measure metric) {
        return timeline.frames().stream()
                .flatMap(frame -> thresholdsOf.stream().map(subject -> frame.threshold(subject, metric)))
                .filter(value -> !value.isNaN())
                .distinct()
                .sorted()
                .map(value -> new Chart.Threshold(
                        value,
                        timeline.spans(frame ->
                                thresholdsOf.stream().anyMatch(subject -> frame.threshold(subject, metric) == value))))
                .toList();
    }

    private List<Line> own(Measure measure, String name) {
        return recorded(focus, measure) ? List.of(new Line(name, Chart.TOTAL_COLOR, focus, measure)) : List.of();
    }

    /** A line for each subject below the focus, or for those with the highest peaks. Few keep their colour on every chart. */
    private List<Line> highest(Measure measure) {
        Map<Subject, Double> peaks = new HashMap<>();
        for (Subject child : children) {
            for (Frame frame : timeline.frames()) {
                if (frame.has(child, measure)) {
                    Figure figure = frame.figure(child, measure);
                    peaks.merge(child, figure.known() ? figure.high() : -1, Math::max);
                }
            }
        }
        List<Subject> chosen = children.stream()
                .filter(peaks::containsKey)
                .sorted(Comparator.comparing((Subject child) -> peaks.getOrDefault(child, 0.0))
                        .reversed())
                .limit(MOST_LINES)
                .sorted()
                .toList();
        List<Subject> colored = children.size() <= MOST_LINES ? children : chosen;
        return chosen.stream()
                .map(child -> new Line(name(child, measure), color(colored.indexOf(child)), child, measure))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private String name(Subject child, Measure measure) {
        if (child.depth() != Depth.TABLET) {
            String name = child.depth() == Depth.SHARD && children.size() > 4 ? child.shard() : child.name();
            return measure.equals(Measure.LEARNER_DELAY) ? name + " learner" : name;
        }
        // Vitess takes an alias without its leading zeros too.
        return child.tablet().replaceFirst("-0+(?=\\d+$)", "-")
                + request.tablets().stream()
                        .filter(tablet ->
                                tablet.subject().equals(child) && !tablet.role().equals(TabletState.REPLICA))
                        .map(tablet -> " " + tablet.role())
                        .findFirst()
                        .orElse("");
    }

    private boolean recorded(Subject subject, Measure measure) {
        return timeline.frames().stream().anyMatch(frame -> frame.has(subject, measure));
    }

    private static String color(int index) {
        return "-color-series-" + index;
    }
}
