package org.shardscope.app.monitor.chart;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import javafx.scene.paint.Color;
import javafx.scene.shape.StrokeLineJoin;
import javafx.scene.text.TextAlignment;
import org.shardscope.app.monitor.board.Chart;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;

/** Draws a chart's lines. Merged frames also show their range as a band, and no line crosses a gap. */
final class Plot extends TimeCanvas {
    private static final double STRIP_HEIGHT = 14;

    /** A threshold this many times above every value would flatten them, so it stays off the axis. */
    private static final double FAR_ABOVE = 50;

    private static final double LINE_WIDTH = 1.6;

    /** With fewer pixels than this between points, steps look as slopes do. */
    private static final double DENSE_STEP = 3;

    /** A path through more points than this takes the renderer most of a frame. */
    private static final int LONGEST_PATH = 250;

    /** A change of less than this many pixels cannot be seen. */
    private static final double SMALLEST_STEP = 0.25;

    private Chart chart;
    private Scale scale = new Scale(1, 1);

    Plot(Chart chart, boolean showsTimes, ChartPalette palette) {
        super(58, showsTimes, palette);
        this.chart = chart;
    }

    Chart chart() {
        return chart;
    }

    void show(Chart shown, Timeline timeline) {
        chart = shown;
        setTimeline(timeline);
    }

    private double y(double value) {
        return TOP + (1 - Math.max(0, value) / scale.top()) * (bottom() - TOP);
    }

    @Override
    void paint() {
        scale = Scale.covering(highest(), bottom() - TOP < 70 ? 2 : 4);
        pen().setFill(color("-color-gap"));
        timeline().spans(Frame::filled).forEach(span -> fill(span, TOP, bottom() - TOP));
        pen().setFill(color("-color-throttled"));
        timeline().spans(frame -> frame.throttled(timeline().focus())).forEach(span -> fill(span, TOP, bottom() - TOP));
        paintValueAxis();
        if (chart.stacked()) {
            paintStack();
        }
        if (chart.lines().isEmpty()) {
            if (!timeline().frames().isEmpty()) {
                pen().setFill(color("-color-fg-muted"));
                pen().setTextAlign(TextAlignment.CENTER);
                pen().fillText(chart.whyEmpty(), (left() + right()) / 2, y(scale.top() * 0.62), right() - left());
            }
            if (!chart.stacked()) {
                return;
            }
        }
        paintGaps();
        // The total goes first, so that it does not cover a part that equals it.
        chart.lines().stream()
                .filter(_ -> !chart.stacked())
                .sorted(Comparator.comparing(line -> !line.color().equals(Chart.TOTAL_COLOR)))
                .forEach(this::paintLine);
        chart.thresholds().stream()
                .filter(threshold -> threshold.value() <= scale.top())
                .forEach(this::paintThreshold);
        // Frames reach a little past the axis. A clip would cost more than this.
        pen().clearRect(0, 0, left(), bottom() + 3);
        pen().clearRect(right() + 2, 0, getWidth(), bottom() + 3);
        paintValueLabels();
    }

    /** Never so low that an idle cluster's ripple would look like load. */
    private double highest() {
        Measure measure = chart.measure();
        double highest = measure.equals(Measure.QPS) ? 10 : measure.equals(Measure.LATENCY) ? 0.001 : 1;
        for (Chart.Line line : chart.lines()) {
            for (Frame frame : timeline().frames()) {
                Figure figure = line.in(frame);
                highest = figure.high() > highest ? figure.high() : highest;
            }
        }
        for (Frame frame : chart.stacked() ? timeline().frames() : List.<Frame>of()) {
            highest =
                    Math.max(highest, frame.figure(timeline().focus(), measure).high());
        }
        double limit = highest * FAR_ABOVE;
        return chart.thresholds().stream()
                .map(Chart.Threshold::value)
                .filter(threshold -> threshold <= limit)
                .map(threshold -> threshold * 1.25)
                .reduce(highest, Math::max);
    }

    private void paintValueAxis() {
        for (int i = 0; i <= scale.steps(); i++) {
            pen().setFill(color(i == 0 ? "-color-border-default" : "-color-grid"));
            pen().fillRect(left(), Math.floor(y(i * scale.step())), right() - left(), 1);
        }
    }

    private void paintValueLabels() {
        for (int i = 0; i <= scale.steps(); i++) {
            write(
                    Figures.round(chart.measure(), i * scale.step()),
                    left() - 8,
                    Math.floor(y(i * scale.step())),
                    TextAlignment.RIGHT);
        }
    }

    /** A strip along the top names the gaps of the whole, or where that is not measured, those of the lines. */
    private void paintGaps() {
        Subject focus = timeline().focus();
        Function<Frame, Figure> whole = frame -> frame.has(focus, chart.measure())
                ? frame.figure(focus, chart.measure())
                : Figure.worst(
                        chart.lines().stream().map(line -> line.in(frame)).toList());
        for (Gap gap : List.of(Gap.STOPPED, Gap.MISSING, Gap.STALE, Gap.OFF)) {
            for (Interval span :
                    timeline().spans(frame -> whole.apply(frame).gaps().indexOf(gap) == 0)) {
                pen().setFill(color(gap == Gap.MISSING || gap == Gap.STOPPED ? "-color-gap-missing" : "-color-gap"));
                fill(span, TOP, STRIP_HEIGHT);
                boolean partly = chart.lines().stream()
                        .anyMatch(line -> timeline()
                                .at(span.end() - span.length() / 2)
                                .map(line::in)
                                .filter(Figure::known)
                                .isPresent());
                label(partly ? "partly " + gap.word() : gap.word(), span, TOP + STRIP_HEIGHT / 2);
            }
        }
        timeline().unwatched().forEach(hole -> label("not recorded", hole, TOP + STRIP_HEIGHT / 2));
        for (Interval span : timeline().spans(Frame::filled)) {
            boolean stripIsFree = timeline().frames().stream()
                    .noneMatch(frame -> frame.time().overlaps(span)
                            && whole.apply(frame).gaps().stream().anyMatch(gap -> gap != Gap.IDLE));
            label("from Prometheus", span, TOP + STRIP_HEIGHT * (stripIsFree ? 0.5 : 1.5));
        }
    }

    /** An empty stack looks like no load, so time that was not watched is shaded. */
    private void paintStack() {
        pen().setFill(color("-color-gap"));
        timeline().unwatched().forEach(hole -> fill(hole, TOP, bottom() - TOP));
        double[] below = new double[timeline().frames().size()];
        for (Chart.Line line : chart.lines()) {
            pen().setFill(color(line.color()));
            for (int i = 0; i < below.length; i++) {
                Frame frame = timeline().frames().get(i);
                double base = Math.rint(y(below[i]));
                below[i] += line.in(frame).mean();
                double top = Math.rint(y(below[i]));
                if (top < base) {
                    fill(frame.time(), top, base - top);
                }
            }
        }
    }

    private void paintLine(Chart.Line line) {
        Color color = color(line.color());
        pen().setStroke(color);
        pen().setLineWidth(LINE_WIDTH);
        pen().setLineJoin(StrokeLineJoin.BEVEL);
        pen().setLineDashes(line.ofLearner() ? new double[] {2, 4} : new double[0]);
        for (List<Frame> run : timeline().runs(frame -> line.in(frame).unbroken())) {
            if (run.size() == 1) {
                paintAlone(line, run.getFirst());
            } else if (!line.ofLearner()
                    && (run.size() > LONGEST_PATH
                            || middle(run.getLast()) - middle(run.getFirst()) < DENSE_STEP * (run.size() - 1))) {
                paintDense(line, run);
            } else {
                paintRun(line, run);
            }
        }
        // A merged frame with a gap inside joins nothing.
        for (Frame frame : timeline().frames()) {
            if (line.in(frame).known() && !line.in(frame).unbroken()) {
                paintAlone(line, frame);
            }
        }
        pen().setLineDashes();
    }

    private void paintRun(Chart.Line line, List<Frame> run) {
        int count = run.size();
        double[] xs = new double[2 * count];
        double[] edges = new double[2 * count];
        double[] ys = new double[count];
        boolean ranged = false;
        for (int i = 0; i < count; i++) {
            Figure figure = line.in(run.get(i));
            xs[i] = middle(run.get(i));
            xs[2 * count - 1 - i] = xs[i];
            ys[i] = y(figure.valueAs(line.measure()));
            edges[i] = y(figure.high());
            edges[2 * count - 1 - i] = y(figure.low());
            ranged |= figure.low() < figure.high();
        }
        if (ranged) {
            pen().setFill(color(line.color()).deriveColor(0, 1, 1, 0.2));
            pen().fillPolygon(xs, edges, 2 * count);
        }
        pen().strokePolyline(xs, ys, count);
    }

    /** In rectangles: until the JVM has compiled its rasteriser, JavaFX takes many times as long over a jagged path. */
    private void paintDense(Chart.Line line, List<Frame> run) {
        pen().setFill(color(line.color()).deriveColor(0, 1, 1, 0.2));
        for (Frame frame : run) {
            Figure figure = line.in(frame);
            double from = Math.rint(x(frame.time().start()));
            if (figure.low() < figure.high()) {
                double width = Math.rint(x(frame.time().end())) - from;
                pen().fillRect(from, y(figure.high()), width, y(figure.low()) - y(figure.high()));
            }
        }
        pen().setFill(color(line.color()));
        double level = y(line.in(run.getFirst()).valueAs(line.measure()));
        double levelFrom = x(run.getFirst().time().start());
        for (Frame frame : run) {
            double y = y(line.in(frame).valueAs(line.measure()));
            if (Math.abs(y - level) >= SMALLEST_STEP) {
                double at = x(frame.time().start());
                paintLevel(levelFrom, at, level);
                pen().fillRect(at - LINE_WIDTH / 2, Math.min(level, y), LINE_WIDTH, Math.abs(y - level));
                level = y;
                levelFrom = at;
            }
        }
        paintLevel(levelFrom, x(run.getLast().time().end()), level);
    }

    private void paintLevel(double from, double to, double y) {
        pen().fillRect(from - LINE_WIDTH / 2, y - LINE_WIDTH / 2, to - from + LINE_WIDTH, LINE_WIDTH);
    }

    private void paintAlone(Chart.Line line, Frame frame) {
        Figure figure = line.in(frame);
        pen().setFill(color(line.color()).deriveColor(0, 1, 1, 0.2));
        fill(frame.time(), y(figure.high()), y(figure.low()) - y(figure.high()));
        pen().setFill(color(line.color()));
        pen().fillRect(middle(frame) - 1.25, y(figure.valueAs(line.measure())) - 1.25, 2.5, 2.5);
    }

    private double middle(Frame frame) {
        return x(frame.time().end() - frame.time().length() / 2);
    }

    private void paintThreshold(Chart.Threshold threshold) {
        double y = Math.floor(y(threshold.value()));
        pen().setFill(color("-color-danger-fg"));
        for (Interval span : threshold.spans()) {
            double to = Math.min(right(), x(span.end()));
            for (double x = Math.floor(Math.max(left(), x(span.start()))); x < to; x += 10) {
                pen().fillRect(x, y, Math.min(5, to - x), 1);
            }
        }
    }
}
