package org.shardscope.app.monitor.series;

import java.util.Map;

/** What was seen in a stretch of time that was watched throughout: one sample, or many merged. */
public record Frame(Interval time, Map<Subject, Readings> subjects) {
    public Figure figure(Subject subject, Measure measure) {
        Readings readings = subjects.get(subject);
        return readings == null ? Figure.MISSING : readings.figure(measure);
    }

    public boolean has(Subject subject, Measure measure) {
        Readings readings = subjects.get(subject);
        return readings != null && readings.figures().containsKey(measure);
    }

    public boolean throttled(Subject subject) {
        return figure(subject.upTo(Subject.Depth.SHARD), Measure.THROTTLED).high() > 0;
    }

    /** A tablet has its shard's thresholds. NaN where there is none. */
    public double threshold(Subject subject, Measure metric) {
        return figure(subject.upTo(Subject.Depth.SHARD), metric.threshold()).low();
    }
}
