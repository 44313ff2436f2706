package org.shardscope.app.monitor.series;

import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What was seen in a stretch of time that was watched throughout: one sample, or many merged. */
public record Frame(Interval time, Map<Subject, Readings> subjects) {
    private static final double UNTHROTTLED_LAG_LIMIT = 30;

    public Figure figure(Subject subject, Measure measure) {
        Readings readings = subjects.get(subject);
        return readings == null ? Figure.MISSING : readings.figure(measure);
    }

    public boolean has(Subject subject, Measure measure) {
        Readings readings = subjects.get(subject);
        return readings != null && readings.figures().containsKey(measure);
    }

    /** Whether any of it comes from Prometheus. */
    public boolean filled() {
        return has(Subject.CLUSTER, Measure.FILLED);
    }

    public boolean throttled(Subject subject) {
        return figure(subject.upTo(Subject.Depth.SHARD), Measure.THROTTLED).high() > 0;
    }

    /** A tablet has its shard's thresholds. NaN where there is none. */
    public double threshold(Subject subject, Measure metric) {
        return figure(subject.upTo(Subject.Depth.SHARD), metric.threshold()).low();
    }

    /** The lag that is too much: the throttler's threshold, or without one, that at which vtgate avoids a replica. */
    public double lagLimit(Subject subject) {
        double threshold = threshold(subject, Measure.LAG);
        return Double.isNaN(threshold) ? UNTHROTTLED_LAG_LIMIT : threshold;
    }

    public boolean heartbeatsIdle(Subject subject) {
        Subject scope = subject.upTo(Subject.Depth.SHARD);
        return has(scope, Measure.HEARTBEATS_IDLE)
                || figure(scope, Measure.LAG).gaps().contains(Gap.STALE);
    }

    /** The replicas that do not replicate: each under its own subject if that is known, else under its shard's. */
    public SortedMap<Subject, Reason.Stall> stalls(Subject scope) {
        SortedMap<Subject, Reason.Stall> stalls = new TreeMap<>();
        Consumer<Subject> collect =
                shard -> subjects.getOrDefault(shard, Readings.NONE).reasons().forEach(reason -> {
                    if (reason.cause() instanceof Reason.Stall stall
                            && scope.contains(shard.withTablet(stall.tablet()))) {
                        stalls.put(shard.withTablet(stall.tablet()), stall);
                    }
                });
        (scope.shard().isEmpty() ? subjects.keySet() : Set.of(scope.withTablet(""))).forEach(collect);
        return stalls;
    }
}
