package org.shardscope.client.throttler;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What a throttler measures. Scopes and thresholds are Vitess's, but for lag, where Vitess allows 5 s. */
public enum Metric {
    LAG(Scope.SHARD, 1),
    THREADS_RUNNING(Scope.SELF, 100),
    LOADAVG(Scope.SELF, 1),
    HISTORY_LIST_LENGTH(Scope.SELF, 1e9),
    CUSTOM(Scope.SELF, 0);

    /** Another name for {@link ThrottlerConfig#defaultMetric()}. */
    public static final String DEFAULT = "default";

    public static final List<String> NAMES = Stream.concat(
                    Stream.of(DEFAULT), Arrays.stream(values()).map(Metric::label))
            .toList();

    private final Scope usualScope;
    private final double usualThreshold;

    Metric(Scope usualScope, double usualThreshold) {
        this.usualScope = usualScope;
        this.usualThreshold = usualThreshold;
    }

    public static Optional<Metric> named(String label) {
        return Arrays.stream(values())
                .filter(metric -> metric.label().equals(label))
                .findFirst();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Scope usualScope() {
        return usualScope;
    }

    public double usualThreshold() {
        return usualThreshold;
    }
}
