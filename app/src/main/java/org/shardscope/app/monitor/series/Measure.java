package org.shardscope.app.monitor.series;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.client.tablet.StatementKind;
import org.shardscope.client.throttler.ThrottlerStatus;

/** Something that is measured. The key is stored, so it never changes. Times are in seconds, and rates per second. */
public record Measure(String key) {
    public static final Measure QPS = new Measure("qps");
    public static final Measure LATENCY = new Measure("latency");
    public static final Measure SLOW = new Measure("slow");
    public static final Measure ERRORS = new Measure("errors");
    public static final Measure LAG = new Measure(ThrottlerStatus.LAG);
    public static final Measure LEARNER_DELAY = new Measure("learner_delay");

    /** 1 while the throttler holds an app back, else 0. */
    public static final Measure THROTTLED = new Measure("throttled");

    /** A shard has these, as 1, while any of its lag comes from heartbeats, or from a server's own figure. */
    public static final Measure LAG_BY_HEARTBEAT = new Measure("lag_by_heartbeat");

    public static final Measure LAG_BY_SERVER = new Measure("lag_by_server");

    /** A shard has this, as 1, while its throttler is on and its primary writes no heartbeats. */
    public static final Measure HEARTBEATS_IDLE = new Measure("heartbeats_idle");

    /** The cluster has this, as 1, in time that was not recorded and has been filled from Prometheus. */
    public static final Measure FILLED = new Measure("from_prometheus");

    private static final String METRIC = "metric.";
    private static final String THRESHOLD = "threshold.";

    /** Each sample names these for every tablet, and they should share their strings. */
    private static final Map<String, Measure> NAMED = new ConcurrentHashMap<>();

    private static Measure named(String key) {
        return NAMED.computeIfAbsent(key, Measure::new);
    }

    public static Measure qpsOf(StatementKind kind) {
        return named("qps." + kind.name().toLowerCase(Locale.ROOT));
    }

    /** A throttler's metric, by Vitess's name for it. */
    public static Measure metric(String name) {
        return name.equals(LAG.key) ? LAG : named(METRIC + name);
    }

    public Measure threshold() {
        return named(THRESHOLD + metricName());
    }

    public boolean isMetric() {
        return equals(LAG) || key.startsWith(METRIC);
    }

    public boolean isThreshold() {
        return key.startsWith(THRESHOLD);
    }

    public String metricName() {
        return key.startsWith(METRIC) ? key.substring(METRIC.length()) : key;
    }

    /** Whether the worst moment of a stretch of time says more about it than the mean does. */
    public boolean judgedByPeak() {
        return isMetric() || equals(LEARNER_DELAY) || equals(THROTTLED);
    }

    public boolean inSeconds() {
        return equals(LAG) || equals(LEARNER_DELAY) || equals(LATENCY);
    }
}
