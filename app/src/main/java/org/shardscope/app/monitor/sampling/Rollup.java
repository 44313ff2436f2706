package org.shardscope.app.monitor.sampling;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;

/** Builds the readings of a keyspace from its shards', and of the cluster from its keyspaces'. */
final class Rollup {
    private Rollup() {}

    /** Adds every ancestor of the shards that are in the map. Rates are not rolled up here. */
    static void addAncestors(Map<Subject, Readings> subjects) {
        for (Subject.Depth depth : List.of(Subject.Depth.SHARD, Subject.Depth.KEYSPACE)) {
            subjects.entrySet().stream()
                    .filter(entry -> entry.getKey().depth() == depth)
                    .collect(Collectors.groupingBy(
                            entry -> entry.getKey().parent(),
                            Collectors.mapping(Map.Entry::getValue, Collectors.toList())))
                    .forEach((parent, parts) -> subjects.put(parent, of(parts, parent)));
        }
    }

    static void addRates(Map<Subject, Readings> subjects, Subject subject, Optional<Rates> rates) {
        Readings before = subjects.getOrDefault(subject, new Readings(Map.of()));
        Map<Measure, Figure> figures = Rates.figures(rates);
        figures.putAll(before.figures());
        subjects.put(subject, new Readings(figures, before.reasons()));
    }

    private static Readings of(List<Readings> parts, Subject parent) {
        Map<Measure, List<Figure>> byMeasure = new HashMap<>();
        parts.forEach(part -> part.figures()
                .forEach((measure, figure) -> byMeasure
                        .computeIfAbsent(measure, _ -> new ArrayList<>())
                        .add(figure)));
        Map<Measure, Figure> figures = new HashMap<>();
        byMeasure.forEach((measure, all) -> {
            if (measure.equals(Measure.THROTTLED) && all.contains(Figure.of(1))) {
                figures.put(measure, Figure.of(1));
            } else if (!measure.isThreshold()) {
                figures.put(measure, Figure.worst(all));
            } else if (!parent.equals(Subject.CLUSTER)) {
                // Thresholds are set for a keyspace, and its shards differ only while a change spreads.
                figures.put(measure, Collections.min(all, Comparator.comparingDouble(Figure::low)));
            }
        });
        // A part that has never been read has not said which metrics it has.
        parts.stream()
                .filter(part -> part.figures().keySet().stream()
                                .filter(Measure::isMetric)
                                .count()
                        == 1)
                .map(part -> part.figure(Measure.LAG))
                .filter(lag -> lag.equals(Figure.MISSING) || lag.equals(Figure.of(Gap.OFF)))
                .forEach(gap -> figures.replaceAll(
                        (measure, figure) -> measure.isMetric() ? Figure.worst(List.of(figure, gap)) : figure));
        return new Readings(figures);
    }
}
