package org.shardscope.engine.tablet;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.shardscope.client.throttler.CheckResult;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.client.throttler.Metric;
import org.shardscope.client.throttler.Scope;
import org.shardscope.client.throttler.ThrottlerConfig;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.StatusServer.Page;
import org.shardscope.engine.service.StatusServer.Request;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Fingerprint;

/** A tablet's /throttler pages, in vttablet's shapes. Where releases of Vitess differ, a page has the fields of all. */
final class ThrottlerPages {
    private final LocalTablet tablet;
    private final Account operator;

    private ThrottlerPages(LocalTablet tablet, Account operator) {
        this.tablet = tablet;
        this.operator = operator;
    }

    static Map<String, Function<Request, Page>> of(LocalTablet tablet, Account operator) {
        ThrottlerPages pages = new ThrottlerPages(tablet, operator);
        return Map.of(
                "/throttler/check", request -> pages.check(Scope.SHARD, request),
                "/throttler/check-self", request -> pages.check(Scope.SELF, request),
                "/throttler/status", request -> Page.ok(pages.status(request)),
                "/throttler/throttled-apps",
                        _ -> Page.ok(rules(tablet.throttler().status())));
    }

    /** Such as {@code ThrottlerAggregatedShardLag}, for /debug/vars. A value that is not known is left out. */
    static Map<String, Object> variables(Throttler throttler) {
        Map<String, Object> variables = new TreeMap<>();
        throttler.status().readings().forEach((key, reading) -> {
            if (reading instanceof MetricReading.Measured(double value)) {
                variables.put(
                        "ThrottlerAggregated" + capitalised(key.contains("/") ? key : key + "/" + Metric.DEFAULT),
                        value);
            }
        });
        throttler.counts().forEach((key, count) -> variables.put("ThrottlerCheck" + capitalised(key), count));
        return variables;
    }

    private static String capitalised(String key) {
        return Arrays.stream(key.split("[/_]", 0))
                .filter(word -> !word.isEmpty())
                .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
                .collect(Collectors.joining());
    }

    private Page check(Scope scope, Request request) {
        List<String> metrics = request.all("m");
        CheckResult result = tablet.throttler()
                .check(
                        request.first("app").orElse(KeyspaceThrottler.DEFAULT_APP),
                        Optional.of(scope),
                        metrics.isEmpty() ? List.of(Metric.DEFAULT) : metrics);
        return new Page(result.decisive().code().httpStatus(), result.toJson());
    }

    private Map<String, Object> status(Request request) {
        Throttler.Status status = tablet.throttler().status();
        ThrottlerConfig config = status.config();
        String customQuery = request.isFrom(operator)
                ? config.customQuery()
                : Fingerprint.mask(config.customQuery(), Dialect.DEFAULT);
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("Keyspace", tablet.spec().shard().keyspace());
        body.put("Shard", tablet.spec().shard().name());
        body.put("IsLeader", tablet.spec().isPrimary());
        body.put("IsOpen", true);
        body.put("IsEnabled", config.enabled());
        body.put("IsDormant", false);
        body.put("RecentlyChecked", status.recentlyChecked());
        body.put("IsRecentlyChecked", status.recentlyChecked());
        body.put("Query", Throttler.LAG_QUERY);
        body.put("CustomQuery", customQuery);
        body.put("Threshold", config.defaultThreshold());
        body.put("MetricNameUsedAsDefault", config.defaultMetric().label());
        body.put("AggregatedMetrics", withOldKeys(map(status.readings(), (_, reading) -> aggregate(reading))));
        body.put("MetricsHealth", withOldKeys(map(status.lastHealthy(), (_, at) -> metricHealth(at))));
        body.put("MetricsThresholds", status.thresholds());
        body.put("ThrottledApps", rules(status));
        body.put("AppCheckedMetrics", status.appMetrics());
        body.put("RecentApps", map(status.recentApps(), ThrottlerPages::recentApp));
        return body;
    }

    private static List<Object> rules(Throttler.Status status) {
        return List.copyOf(map(
                        status.rules(),
                        (app, rule) -> Map.of(
                                "AppName", app,
                                "ExpireAt", rule.expires().toString(),
                                "Ratio", rule.ratio(),
                                "Exempt", rule.exempt()))
                .values());
    }

    private static Object aggregate(MetricReading reading) {
        return switch (reading) {
            case MetricReading.Measured(double value) -> Map.of("Value", value);
            case MetricReading.Failed(String reason) -> Map.of("Err", Map.of("Message", reason));
        };
    }

    private static Object metricHealth(Instant healthyAt) {
        long seconds = Duration.between(healthyAt, Instant.now()).toSeconds();
        return Map.of("LastHealthyAt", healthyAt.toString(), "SecondsSinceLastHealthy", seconds);
    }

    private static Object recentApp(String app, Throttler.RecentCheck check) {
        return Map.of(
                "AppName", app,
                "CheckedAt", check.at().toString(),
                "StatusCode", check.code().httpStatus(),
                "ResponseCode", check.code().number());
    }

    /** Up to Vitess 20 the keys were {@code mysql/self} and {@code mysql/shard}. */
    private static Map<String, Object> withOldKeys(Map<String, Object> byMetric) {
        for (Scope scope : Scope.values()) {
            Object value = byMetric.get(scope.label());
            if (value != null) {
                byMetric.put("mysql/" + scope.label(), value);
            }
        }
        return byMetric;
    }

    private static <T> Map<String, Object> map(Map<String, T> source, BiFunction<String, T, Object> convert) {
        Map<String, Object> converted = new TreeMap<>();
        source.forEach((key, value) -> converted.put(key, convert.apply(key, value)));
        return converted;
    }
}
