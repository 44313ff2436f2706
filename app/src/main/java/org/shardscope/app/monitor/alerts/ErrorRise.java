package org.shardscope.app.monitor.alerts;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;

/** Watches each keyspace for errors well above what is usual there. Some applications cause errors all day. */
final class ErrorRise {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final double USUAL_OVER_MILLIS = 300_000;
    private static final double FACTOR = 3;
    private static final double FEWEST_PER_SECOND = 1;
    private static final double LEAST_SHARE = 0.01;

    /** Counts are lumpy, so rates are smoothed over this time. */
    private static final double SMOOTHED_OVER_MILLIS = 3000;

    private static final class Level {
        private double recent;
        private double usual;
        private double watchedMillis;
    }

    private final Map<Subject, Level> levels = new HashMap<>();
    private final Spells spells = new Spells();

    void watch(Sample sample, Alerts.News news) {
        sample.tablets().stream()
                .collect(Collectors.groupingBy(
                        tablet -> tablet.subject().upTo(Subject.Depth.KEYSPACE), TreeMap::new, Collectors.toList()))
                .forEach((keyspace, tablets) -> rate(sample.frame(), keyspace, tablets, Measure.ERRORS)
                        .ifPresent(errors -> judge(
                                sample,
                                keyspace,
                                errors,
                                rate(sample.frame(), keyspace, tablets, Measure.QPS)
                                        .orElse(0),
                                news)));
    }

    /** Errors tend to come when a tablet is out of sight, and then those that are known must do. */
    private static OptionalDouble rate(Frame frame, Subject keyspace, List<TabletState> tablets, Measure measure) {
        Stream<Subject> parts = frame.figure(keyspace, measure).known()
                ? Stream.of(keyspace)
                : tablets.stream().map(TabletState::subject);
        return parts.map(part -> frame.figure(part, measure))
                .filter(Figure::known)
                .mapToDouble(Figure::mean)
                .reduce(Double::sum);
    }

    private void judge(Sample sample, Subject keyspace, double errors, double queries, Alerts.News news) {
        Level level = levels.computeIfAbsent(keyspace, _ -> new Level());
        double millis = (double) sample.frame().time().length();
        boolean learning = level.watchedMillis < SMOOTHED_OVER_MILLIS;
        level.recent += (errors - level.recent) * Math.min(1, millis / SMOOTHED_OVER_MILLIS);
        double limit = Math.max(FACTOR * level.usual, Math.max(FEWEST_PER_SECOND, LEAST_SHARE * queries));
        if (learning || level.recent <= limit) {
            level.watchedMillis = Math.min(level.watchedMillis + millis, USUAL_OVER_MILLIS);
            level.usual += (errors - level.usual) * Math.min(1, millis / level.watchedMillis);
            if (spells.ends(keyspace)) {
                news.cleared()
                        .add(Alerts.alert(
                                sample, keyspace, "Errors in %s are as usual again.".formatted(keyspace.name())));
            }
        } else if (errors > limit && spells.lasts(keyspace, sample, PATIENCE)) {
            news.raised()
                    .add(Alerts.alert(
                            sample,
                            keyspace,
                            "Errors in %s have risen to %s a second, from %s."
                                    .formatted(
                                            keyspace.name(),
                                            Figures.text(Measure.ERRORS, level.recent),
                                            Figures.text(Measure.ERRORS, level.usual))));
        }
    }
}
