package org.shardscope.client.throttler;

import java.util.List;
import java.util.Map;

/**
 * A keyspace's throttler settings, field for field as Vitess keeps them.
 *
 * @param threshold of the default metric; 0 leaves that metric its usual one
 * @param customQuery empty if there is none
 * @param metricThresholds by metric name; each wins over any other threshold for its metric
 * @param appMetrics the metrics that apps are checked on, in the place of the default metric
 */
public record ThrottlerConfig(
        boolean enabled,
        double threshold,
        String customQuery,
        Map<String, Double> metricThresholds,
        AppRules rules,
        Map<String, List<String>> appMetrics) {
    public static final ThrottlerConfig DEFAULT =
            new ThrottlerConfig(true, Metric.LAG.usualThreshold(), "", Map.of(), AppRules.NONE, Map.of());

    /** The throttlers' own name, which is checked on every metric. */
    public static final String INTERNAL_APP = "vitess";

    public ThrottlerConfig {
        metricThresholds = Map.copyOf(metricThresholds);
        appMetrics = Map.copyOf(appMetrics);
    }

    public Metric defaultMetric() {
        return customQuery.isEmpty() ? Metric.LAG : Metric.CUSTOM;
    }

    /** The threshold in force. */
    public double thresholdOf(Metric metric) {
        return metricThresholds.getOrDefault(metric.label(), fallbackThreshold(metric));
    }

    /** The threshold of a check that asks for the metric {@code default}. */
    public double defaultThreshold() {
        return metricThresholds.getOrDefault(Metric.DEFAULT, thresholdOf(defaultMetric()));
    }

    /** What holds while {@link #metricThresholds} does not name the metric. */
    public double fallbackThreshold(Metric metric) {
        return metric == defaultMetric() && threshold != 0 ? threshold : metric.usualThreshold();
    }

    /** The metrics that an app is checked on when its check names none. */
    public List<String> metricsFor(String app) {
        List<String> assigned = app.equals(INTERNAL_APP) ? Metric.NAMES : assignedMetrics(appMetrics, app);
        return assigned.isEmpty() ? List.of(defaultMetric().label()) : assigned;
    }

    /** The metrics of all the parts of an app's name, or else those of {@code all}; empty if neither has any. */
    public static List<String> assignedMetrics(Map<String, List<String>> appMetrics, String app) {
        List<String> own = AppRules.namesOf(app).stream()
                .flatMap(name -> appMetrics.getOrDefault(name, List.of()).stream())
                .distinct()
                .toList();
        return own.isEmpty() ? appMetrics.getOrDefault(AppRule.ALL, List.of()) : own;
    }
}
