package org.shardscope.client.throttler;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A tablet's throttler at one moment. A metric that was not measured is absent, never zero.
 *
 * @param whole if not, it comes from a check, which gives only the tablet's own values and their thresholds
 * @param dormant no app has checked for a minute, so the values for the shard may be 5 s old
 * @param own this tablet's values, by metric
 * @param shard the worst values in the shard, by metric; they mean that only on its primary
 */
public record ThrottlerStatus(
        Config config,
        boolean whole,
        boolean dormant,
        Map<String, Double> own,
        Map<String, Double> shard,
        Map<String, RecentCheck> recentApps) {
    public static final String LAG = "lag";
    public static final String CUSTOM = "custom";

    /**
     * What an operator has set.
     *
     * @param thresholds those in force, by metric; Vitess 14 and 15 report none
     * @param appMetrics the metrics assigned to apps, each perhaps with a scope, as in {@code shard/loadavg}
     */
    public record Config(
            boolean enabled,
            String customQuery,
            Map<String, Double> thresholds,
            List<AppRule> rules,
            Map<String, List<String>> appMetrics) {

        /** What an app is checked on when it has no metrics of its own. */
        public String defaultMetric() {
            return customQuery.isEmpty() ? LAG : CUSTOM;
        }

        /** The metrics of each part of a name like {@code vreplication:vcopier}, else of {@code all}, else the default. */
        public List<String> metricsOf(String app) {
            List<String> assigned = ThrottlerConfig.assignedMetrics(appMetrics, app);
            return assigned.isEmpty() ? List.of(defaultMetric()) : assigned;
        }

        /** The rules for the whole name and for its parts, else the one for {@code all}. */
        public List<AppRule> rulesOf(String app) {
            List<AppRule> own = AppRules.namesOf(app).stream()
                    .flatMap(part -> rule(part).stream())
                    .toList();
            return own.isEmpty() ? rule(AppRule.ALL).stream().toList() : own;
        }

        private Optional<AppRule> rule(String app) {
            return rules.stream().filter(rule -> rule.app().equals(app)).findFirst();
        }
    }

    /** An app's last check, timed by the tablet's clock. Vitess reports these from version 21. */
    public record RecentCheck(Instant at, CheckResult.Code answer) {}
}
