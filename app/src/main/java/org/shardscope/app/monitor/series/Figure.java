package org.shardscope.app.monitor.series;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A measure over a stretch of time: one sample, or many merged. The numbers are NaN if none of them had a value.
 *
 * @param gapBits a bit for each kind of {@link Gap} that occurred in that time
 */
public record Figure(double low, double mean, double high, int gapBits) {
    private static final List<Gap> GAPS = List.of(Gap.values());
    private static final Map<Gap, Figure> UNKNOWN = GAPS.stream()
            .collect(Collectors.toMap(gap -> gap, gap -> new Figure(Double.NaN, Double.NaN, Double.NaN, gap.bit())));
    private static final Figure ZERO = new Figure(0, 0, 0, 0);

    public static final Figure MISSING = of(Gap.MISSING);

    public static Figure of(double value) {
        return value == 0 ? ZERO : new Figure(value, value, value, 0);
    }

    public static Figure of(Gap gap) {
        return requireNonNull(UNKNOWN.get(gap));
    }

    /** The highest of several figures of one moment. One unknown makes it unknown, since that one may be the highest. */
    public static Figure worst(List<Figure> figures) {
        return figures.stream()
                .flatMap(figure -> figure.gaps().stream())
                .min(Comparator.naturalOrder())
                .map(Figure::of)
                .or(() -> figures.stream().max(Comparator.comparingDouble(Figure::high)))
                .orElse(MISSING);
    }

    public boolean known() {
        return !Double.isNaN(mean);
    }

    /** Whether it was known for all of its time. */
    public boolean unbroken() {
        return gapBits == 0;
    }

    /** The gravest first. */
    public List<Gap> gaps() {
        return unbroken()
                ? List.of()
                : GAPS.stream().filter(gap -> (gapBits & gap.bit()) != 0).toList();
    }

    /** The one number that stands for it. */
    public double valueAs(Measure measure) {
        return measure.judgedByPeak() ? high : mean;
    }
}
