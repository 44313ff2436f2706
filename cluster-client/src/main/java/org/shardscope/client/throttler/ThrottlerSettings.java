package org.shardscope.client.throttler;

import java.util.List;
import java.util.Map;

/**
 * What a keyspace's throttlers have been told.
 *
 * @param thresholds those in force for the default metric, and those that have been set for the others
 * @param usualThresholds what holds for a metric that has no threshold of its own, as far as a tablet has said
 * @param metrics those that can have a threshold; only the default metric before Vitess 21
 * @param rules those that have not expired, by name
 */
public record ThrottlerSettings(
        boolean enabled,
        String customQuery,
        Map<String, Double> thresholds,
        Map<String, Double> usualThresholds,
        List<String> metrics,
        List<AppRule> rules) {
    /** What an app is checked on when it has no metrics of its own. */
    public String defaultMetric() {
        return customQuery.isEmpty() ? ThrottlerStatus.LAG : ThrottlerStatus.CUSTOM;
    }
}
