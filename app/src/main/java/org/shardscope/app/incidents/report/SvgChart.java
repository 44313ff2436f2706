package org.shardscope.app.incidents.report;

import com.google.errorprone.annotations.FormatMethod;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Interval;

/** A stacked chart over time. Time with no column is hatched as unknown. */
final class SvgChart {
    private static final int LEFT = 52;
    private static final int TOP = 8;
    private static final int AXIS = 22;

    /** @param complete false if the true values may be higher */
    record Column(Interval time, List<Double> values, boolean complete) {
        double total() {
            return values.stream().mapToDouble(Double::doubleValue).sum();
        }
    }

    private final Interval span;
    private final int width;
    private final int height;

    SvgChart(Interval span, int width, int height) {
        this.span = span;
        this.width = width;
        this.height = height;
    }

    /** @param marks the times of alerts */
    Html draw(List<Column> columns, IntFunction<String> seriesClass, DoubleFunction<String> label, List<Long> marks) {
        double top = roundUp(columns.stream().mapToDouble(Column::total).max().orElse(0));
        StringBuilder svg = new StringBuilder(format(
                "<rect class='unknown' x='%d' y='%d' width='%d' height='%d'/>", LEFT, TOP, width - LEFT, height));
        svg.append(path("known", columns.stream().map(column -> box(column, 0, 1))));
        svg.append(path(
                "partial", columns.stream().filter(column -> !column.complete()).map(column -> box(column, 0, 1))));
        for (double share : List.of(0.0, 0.5, 1.0)) {
            svg.append(format(
                    "<path class='grid' d='M%d %.1fH%d'/><text x='%d' y='%.1f' text-anchor='end'>%s</text>",
                    LEFT,
                    y(share),
                    width,
                    LEFT - 6,
                    y(share) + 4,
                    Html.text(label.apply(top * share)).markup()));
        }
        for (int series = 0;
                series
                        < columns.stream()
                                .mapToInt(column -> column.values().size())
                                .max()
                                .orElse(0);
                series++) {
            int index = series;
            svg.append(path(
                    seriesClass.apply(series),
                    columns.stream()
                            .filter(column -> column.values().get(index) > 0)
                            .map(column -> {
                                double below = column.values().stream()
                                        .limit(index)
                                        .mapToDouble(Double::doubleValue)
                                        .sum();
                                return box(
                                        column,
                                        below / top,
                                        (below + column.values().get(index)) / top);
                            })));
        }
        svg.append(path("mark", marks.stream().map(time -> format("M%.1f %dv%d", x(time), TOP, height))));
        int ticks = width / 220;
        String pattern = span.length() > Duration.ofHours(20).toMillis() ? "MMM d HH:mm" : "HH:mm:ss";
        for (int tick = 0; tick <= ticks; tick++) {
            long time = span.start() + span.length() * tick / ticks;
            svg.append(format(
                    "<text x='%.1f' y='%d' text-anchor='%s'>%s</text>",
                    x(time),
                    TOP + height + 16,
                    tick == 0 ? "start" : tick == ticks ? "end" : "middle",
                    Figures.clock(time, pattern)));
        }
        return Html.tag(
                format("svg viewBox='0 0 %d %d' role='img'", width, TOP + height + AXIS), new Html(svg.toString()));
    }

    static Html sparkline(double[] values) {
        double top = Arrays.stream(values).filter(value -> value > 0).max().orElse(1);
        String bars = path(
                "s0",
                IntStream.range(0, values.length)
                        .filter(i -> !Double.isNaN(values[i]))
                        .mapToObj(i -> format("M%d 20h1v%.1fh-1z", i, -1 - 19 * values[i] / top)));
        return Html.tag(
                format("svg class='spark' viewBox='0 0 %d 20' preserveAspectRatio='none'", values.length),
                new Html(bars));
    }

    private static double roundUp(double value) {
        if (value <= 0) {
            return 1;
        }
        double unit = Math.pow(10, Math.floor(Math.log10(value)));
        return DoubleStream.of(1, 2, 4, 6, 8, 10)
                .map(factor -> factor * unit)
                .filter(top -> top >= value)
                .findFirst()
                .orElse(value);
    }

    private String box(Column column, double from, double to) {
        return format(
                "M%.1f %.1fH%.1fV%.1fH%1$.1fz",
                x(column.time().start()), y(from), x(column.time().end()), y(to));
    }

    private static String path(String styleClass, Stream<String> parts) {
        return parts.collect(Collectors.joining("", "<path class='" + styleClass + "' d='", "'/>"));
    }

    private double x(long time) {
        return LEFT + Math.clamp((double) (time - span.start()) / span.length(), 0, 1) * (width - LEFT);
    }

    private double y(double share) {
        return TOP + height * (1 - share);
    }

    @FormatMethod
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
