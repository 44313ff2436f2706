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
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;

/** Builds the readings of a keyspace from its shards', and of the cluster from its keyspaces'. */
public final class Rollup {
    private Rollup() {}

    /** Adds every ancestor of the shards that are in the map. Rates are not rolled up here. */
    public static void addAncestors(Map<Subject, Readings> subjects) {
        for (Subject.Depth depth : List.of(Subject.Depth.SHARD, Subject.Depth.KEYSPACE)) {
            subjects.entrySet().stream()
                    .filter(entry -> entry.getKey().depth() == depth)
                    .collect(Collectors.groupingBy(
                            entry -> entry.getKey().parent(),
                            Collectors.mapping(Map.Entry::getValue, Collectors.toList())))
                    .forEach((parent, parts) -> subjects.put(parent, of(parts, parent)));
        }
    }

    public static void addRates(Map<Subject, Readings> subjects, Subject subject, Optional<Rates> rates) {
        Readings before = subjects.getOrDefault(subject, Readings.NONE);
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
        // A part whose throttler is off, or has never been read, has not said which metrics it has.
        parts.stream()
                .filter(part -> part.figures().keySet().stream().noneMatch(Rollup::onlyThrottlersHave))
                .map(part -> part.figure(Measure.THROTTLED))
                .filter(state -> !state.known())
                .forEach(gap -> figures.replaceAll((measure, figure) ->
                        onlyThrottlersHave(measure) ? Figure.worst(List.of(figure, gap)) : figure));
        return new Readings(figures);
    }

    private static boolean onlyThrottlersHave(Measure measure) {
        return measure.isMetric() && !measure.equals(Measure.LAG);
    }

    /** While any shard may have tablets that are not known, no sum or worst value is. */
    static void blank(Map<Subject, Readings> subjects) {
        subjects.replaceAll((subject, readings) -> {
            Map<Measure, Figure> figures = new HashMap<>(readings.figures());
            if (subject.depth() != Subject.Depth.TABLET) {
                figures.put(Measure.LAG, Figure.MISSING);
                figures.replaceAll((measure, figure) ->
                        measure.isThreshold() || measure.equals(Measure.THROTTLED) ? figure : Figure.MISSING);
            }
            return new Readings(figures, readings.reasons());
        });
    }
}
