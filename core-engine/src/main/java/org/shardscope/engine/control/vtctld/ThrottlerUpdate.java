package org.shardscope.engine.control.vtctld;

import io.vitess.proto.Topodata;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.AppRules;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.client.throttler.Metric;
import org.shardscope.client.throttler.ScopedName;
import org.shardscope.client.throttler.ThrottlerConfig;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.MetricQuery;
import org.shardscope.engine.value.SqlError;
import vtctldata.Vtctldata.UpdateThrottlerConfigRequest;

/** Checks an UpdateThrottlerConfig request, and applies it. */
final class ThrottlerUpdate {
    private static final Instant LATEST_EXPIRY = Instant.parse("9999-12-31T23:59:59Z");

    private ThrottlerUpdate() {}

    /** The configuration after a request, which leaves all that it does not mention as it was. */
    static ThrottlerConfig updated(ThrottlerConfig config, UpdateThrottlerConfigRequest request, ServerKind server) {
        if (request.getEnable() && request.getDisable()) {
            throw new IllegalArgumentException("enable and disable exclude each other");
        }
        if (!Double.isFinite(request.getThreshold())) {
            throw new IllegalArgumentException("the threshold must be a number");
        }
        boolean forDefault = request.getMetricName().isEmpty();
        boolean setsQuery = forDefault && request.getCustomQuerySet();
        String customQuery = setsQuery ? checkedQuery(request.getCustomQuery().strip(), server) : config.customQuery();
        double threshold =
                setsQuery || (forDefault && request.getThreshold() > 0) ? request.getThreshold() : config.threshold();
        return new ThrottlerConfig(
                request.getEnable() || (config.enabled() && !request.getDisable()),
                customQuery.isEmpty() ? Math.max(0, threshold) : threshold,
                customQuery,
                forDefault ? config.metricThresholds() : metricThresholds(config, request),
                rules(config, request.getThrottledApp()),
                appMetrics(config, request));
    }

    private static String checkedQuery(String sql, ServerKind server) {
        try {
            if (!sql.isEmpty()) {
                MetricQuery.validate(sql, server == ServerKind.MARIADB ? Dialect.MARIADB : Dialect.MYSQL);
            }
            return sql;
        } catch (SqlError e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static Map<String, Double> metricThresholds(ThrottlerConfig config, UpdateThrottlerConfigRequest request) {
        Map<String, Double> thresholds = new HashMap<>(config.metricThresholds());
        thresholds.compute(
                known(request.getMetricName()), (_, _) -> request.getThreshold() > 0 ? request.getThreshold() : null);
        return thresholds;
    }

    /** A rule that has expired, or has no expiry, removes the app's rule. */
    private static AppRules rules(ThrottlerConfig config, Topodata.ThrottledAppRule rule) {
        if (rule.getName().isEmpty()) {
            return config.rules().at(Instant.now());
        }
        if (!(rule.getRatio() >= 0 && rule.getRatio() <= 1)) {
            throw new IllegalArgumentException("the ratio must be from 0 to 1, not " + rule.getRatio());
        }
        Instant expiry = Instant.ofEpochSecond(
                Math.clamp(rule.getExpiresAt().getSeconds(), 0, LATEST_EXPIRY.getEpochSecond()),
                rule.getExpiresAt().getNanoseconds());
        return config.rules()
                .with(new AppRule(appName(rule.getName()), rule.getRatio(), expiry, rule.getExempt()))
                .at(Instant.now());
    }

    private static Map<String, List<String>> appMetrics(ThrottlerConfig config, UpdateThrottlerConfigRequest request) {
        List<String> metrics = List.copyOf(request.getAppCheckedMetricsList());
        Set<String> seen = new HashSet<>();
        for (String metric : metrics) {
            if (!seen.add(known(ScopedName.parse(metric).metric()))) {
                throw new IllegalArgumentException("duplicate metric name: " + metric);
            }
        }
        Map<String, List<String>> byApp = new HashMap<>(config.appMetrics());
        if (!request.getAppName().isEmpty()) {
            byApp.compute(appName(request.getAppName()), (_, _) -> metrics.isEmpty() ? null : metrics);
        }
        return byApp;
    }

    private static String appName(String name) {
        if (name.length() > KeyspaceThrottler.MAX_NAME_LENGTH) {
            throw new IllegalArgumentException(
                    "an app's name can have " + KeyspaceThrottler.MAX_NAME_LENGTH + " characters");
        }
        return name;
    }

    private static String known(String metric) {
        if (!Metric.NAMES.contains(metric)) {
            throw new IllegalArgumentException(
                    "unknown metric name: " + metric + ". The metrics are " + String.join(", ", Metric.NAMES));
        }
        return metric;
    }
}
