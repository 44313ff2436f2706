package org.shardscope.app.monitor.sampling;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.client.tablet.Timing;

/** How fast each of some counters rose, per second. Under {@link Measure#LATENCY} stand the nanoseconds spent on queries. */
public record Rates(Map<Measure, Double> perSecond) {
    /** The counters of a timing, under the measures that they give. */
    static Map<Measure, Long> counters(Timing timing, long errors) {
        return Map.of(
                Measure.QPS, timing.count(),
                Measure.LATENCY, timing.nanos(),
                Measure.SLOW, timing.slow(),
                Measure.ERRORS, errors);
    }

    /** A total with a part missing would read as a drop in load, so it is no total. */
    public static Optional<Rates> sum(List<Optional<Rates>> parts) {
        if (parts.isEmpty() || parts.contains(Optional.empty())) {
            return Optional.empty();
        }
        Map<Measure, Double> sum = new HashMap<>();
        parts.forEach(
                part -> part.orElseThrow().perSecond.forEach((measure, rate) -> sum.merge(measure, rate, Double::sum)));
        return Optional.of(new Rates(sum));
    }

    /** In a map that the caller may add to. */
    static Map<Measure, Figure> figures(Optional<Rates> rates) {
        Map<Measure, Figure> figures = new HashMap<>();
        figures.put(Measure.QPS, Figure.MISSING);
        rates.ifPresent(known -> known.perSecond.forEach((measure, rate) ->
                figures.put(measure, measure.equals(Measure.LATENCY) ? known.latency(rate) : Figure.of(rate))));
        return figures;
    }

    private Figure latency(double nanosPerSecond) {
        double queries = perSecond.getOrDefault(Measure.QPS, 0.0);
        return queries == 0 ? Figure.of(Gap.IDLE) : Figure.of(nanosPerSecond / queries / 1e9);
    }
}
