package org.shardscope.engine.tablet;

/** A metric's value, or the reason why there is none. An unknown value is never given as zero. */
public sealed interface MetricReading {
    MetricReading NOT_COLLECTED = new Failed("metric not collected yet");

    record Measured(double value) implements MetricReading {}

    record Failed(String reason) implements MetricReading {}

    /** A failure is worse than any value. */
    static MetricReading worse(MetricReading a, MetricReading b) {
        if (a instanceof Measured first && b instanceof Measured second) {
            return first.value() >= second.value() ? a : b;
        }
        return a instanceof Failed ? a : b;
    }
}
