package org.shardscope.client.throttler;

import static org.shardscope.client.throttler.ThrottlerStatus.CUSTOM;
import static org.shardscope.client.throttler.ThrottlerStatus.LAG;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.client.throttler.CheckResult.Code;
import org.shardscope.client.throttler.ThrottlerStatus.Config;
import org.shardscope.client.throttler.ThrottlerStatus.RecentCheck;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse;
import vttime.Vttime;

/** Brings the replies of each Vitess generation into one shape. */
final class StatusParser {
    private static final String DEFAULT = "default";

    private final Map<String, Double> aggregates = new HashMap<>();
    private final Map<String, Double> thresholds = new TreeMap<>();
    private final List<AppRule> rules = new ArrayList<>();
    private final Map<String, List<String>> appMetrics = new TreeMap<>();
    private final Map<String, RecentCheck> recentApps = new TreeMap<>();
    private String customQuery = "";
    private boolean hasCustomMetric;
    private boolean whole = true;

    private StatusParser() {}

    /** {@code /throttler/status}, up to Vitess 21. Before 21 the rules come from {@code /throttler/throttled-apps}. */
    static ThrottlerStatus ofPage(JsonNode status, JsonNode ruleList) {
        StatusParser parser = new StatusParser();
        status.path("AggregatedMetrics").properties().stream()
                .filter(metric -> metric.getValue().path("Value").isNumber()
                        && !metric.getValue().hasNonNull("Err"))
                .forEach(metric -> parser.aggregates.put(
                        metric.getKey(), metric.getValue().path("Value").asDouble()));
        if (status.has("MetricsThresholds")) {
            parser.customQuery = status.path("CustomQuery").asText();
            status.path("MetricsThresholds")
                    .properties()
                    .forEach(metric -> parser.thresholds.put(
                            metric.getKey(), metric.getValue().asDouble()));
        } else {
            parser.readSingleMetric(status);
        }
        for (JsonNode rule : ruleList) {
            parser.rules.add(new AppRule(
                    rule.path("AppName").asText(),
                    rule.path("Ratio").asDouble(),
                    time(rule.path("ExpireAt")),
                    rule.path("Exempt").asBoolean()));
        }
        status.path("AppCheckedMetrics")
                .properties()
                .forEach(app -> parser.assign(app.getKey(), app.getValue().asText()));
        status.path("RecentApps")
                .properties()
                .forEach(app -> parser.recentApps.put(
                        app.getKey(),
                        new RecentCheck(
                                time(app.getValue().path("CheckedAt")),
                                Code.ofNumber(
                                        app.getValue().path("ResponseCode").asInt()))));
        // Vitess 14 and 15 do not say whether they are enabled, but aggregate nothing while they are not.
        boolean enabled = status.path("IsEnabled")
                .asBoolean(!status.path("AggregatedMetrics").isEmpty());
        return parser.status(enabled, status.path("IsDormant").asBoolean());
    }

    /** Up to Vitess 20 there is one metric: lag, unless a custom query has taken its place. */
    private void readSingleMetric(JsonNode status) {
        String query = status.path("Query").asText();
        customQuery = query.contains("as replication_lag from") ? "" : query;
        String metric = customQuery.isEmpty() ? LAG : CUSTOM;
        for (String scope : List.of("self", "shard")) {
            Double value = aggregates.get("mysql/" + scope);
            if (value != null) {
                aggregates.put(scope + "/" + metric, value);
            }
        }
        if (status.path("Threshold").isNumber()) {
            thresholds.put(metric, status.path("Threshold").asDouble());
        }
    }

    /** vtctld's {@code GetThrottlerStatus}, from Vitess 21. */
    static ThrottlerStatus ofMessage(GetThrottlerStatusResponse status) {
        StatusParser parser = new StatusParser();
        parser.customQuery = status.getCustomMetricQuery();
        status.getAggregatedMetricsMap().forEach((name, metric) -> {
            if (metric.getError().isEmpty()) {
                parser.aggregates.put(name, metric.getValue());
            }
        });
        parser.thresholds.putAll(status.getMetricThresholdsMap());
        status.getThrottledAppsMap()
                .forEach((app, rule) -> parser.rules.add(
                        new AppRule(app, rule.getRatio(), time(rule.getExpiresAt()), rule.getExempt())));
        status.getAppCheckedMetricsMap().forEach(parser::assign);
        status.getRecentAppsMap()
                .forEach((app, check) -> parser.recentApps.put(
                        app, new RecentCheck(time(check.getCheckedAt()), Code.ofNumber(check.getResponseCodeValue()))));
        return parser.status(status.getIsEnabled(), status.getIsDormant());
    }

    /** {@code /throttler/check-self} on every metric. Its top level is whichever metric failed last, so it is not read. */
    static ThrottlerStatus ofOwnCheck(JsonNode check) {
        StatusParser parser = new StatusParser();
        for (Map.Entry<String, JsonNode> metric : check.path("Metrics").properties()) {
            Code answer = Code.ofNumber(metric.getValue().path("ResponseCode").asInt());
            if (answer.measured()) {
                parser.aggregates.put(
                        "self/" + metric.getKey(),
                        metric.getValue().path("Value").asDouble());
                parser.thresholds.put(
                        metric.getKey(), metric.getValue().path("Threshold").asDouble());
            }
        }
        // A check does not say whether there is a custom query. Without one, its value and threshold are zero.
        parser.hasCustomMetric = parser.thresholds.getOrDefault(CUSTOM, 0.0) != 0
                || parser.aggregates.getOrDefault("self/" + CUSTOM, 0.0) != 0;
        parser.whole = false;
        return parser.status(!check.path("Metrics").isEmpty(), false);
    }

    private void assign(String app, String metrics) {
        appMetrics.put(app, List.of(metrics.split(",")));
    }

    private ThrottlerStatus status(boolean enabled, boolean dormant) {
        thresholds.keySet().removeIf(name -> name.contains("/") || !inUse(name));
        rules.removeIf(rule -> rule.app().equals(AppRule.BUILT_IN));
        rules.sort(Comparator.comparing(AppRule::app));
        return new ThrottlerStatus(
                new Config(enabled, customQuery, thresholds, rules, appMetrics),
                whole,
                dormant,
                enabled ? values("self/") : Map.of(),
                enabled ? values("shard/") : Map.of(),
                recentApps);
    }

    private Map<String, Double> values(String scope) {
        Map<String, Double> values = new TreeMap<>();
        aggregates.forEach((key, value) -> {
            if (key.startsWith(scope) && inUse(key.substring(scope.length()))) {
                values.put(key.substring(scope.length()), value);
            }
        });
        // Before its first probe a throttler reports zero for everything. The age of a heartbeat is never quite that.
        return values.getOrDefault(LAG, Double.NaN) == 0 ? Map.of() : values;
    }

    private boolean inUse(String metric) {
        return !metric.equals(DEFAULT) && (!metric.equals(CUSTOM) || hasCustomMetric || !customQuery.isEmpty());
    }

    private static Instant time(JsonNode text) {
        return OffsetDateTime.parse(text.asText()).toInstant();
    }

    private static Instant time(Vttime.Time time) {
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanoseconds());
    }
}
