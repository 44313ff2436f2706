package org.shardscope.engine.control.message;

import io.vitess.proto.Topodata;
import java.time.Duration;
import java.time.Instant;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.CheckResult;
import org.shardscope.client.throttler.CheckResult.Verdict;
import org.shardscope.client.throttler.Metric;
import org.shardscope.client.throttler.ThrottlerConfig;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.MetricReading;
import org.shardscope.engine.tablet.Throttler;
import tabletmanagerdata.Tabletmanagerdata.CheckThrottlerResponse;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse.MetricHealth;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse.MetricResult;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse.RecentApp;

/** The throttler's answers as Vitess's messages. */
public final class ThrottlerMessages {
    private ThrottlerMessages() {}

    public static CheckThrottlerResponse check(CheckResult result) {
        Verdict decisive = result.decisive();
        CheckThrottlerResponse.Builder message = CheckThrottlerResponse.newBuilder()
                .setAppName(result.app())
                .setResponseCodeValue(decisive.code().number())
                .setValue(decisive.value())
                .setThreshold(decisive.threshold())
                .setMessage(decisive.message())
                .setError(decisive.message())
                .setSummary(result.summary())
                .setRecentlyChecked(!result.verdicts().isEmpty());
        if (result.verdicts().isEmpty()) {
            message.putMetrics(
                    Metric.DEFAULT,
                    CheckThrottlerResponse.Metric.newBuilder()
                            .setResponseCodeValue(decisive.code().number())
                            .build());
        }
        for (Verdict verdict : result.verdicts()) {
            message.putMetrics(
                    verdict.metric(),
                    CheckThrottlerResponse.Metric.newBuilder()
                            .setName(verdict.metric())
                            .setScope(verdict.scope().label())
                            .setResponseCodeValue(verdict.code().number())
                            .setValue(verdict.value())
                            .setThreshold(verdict.threshold())
                            .setMessage(verdict.message())
                            .build());
        }
        return message.build();
    }

    public static Topodata.ThrottlerConfig config(ThrottlerConfig config) {
        Topodata.ThrottlerConfig.Builder message = Topodata.ThrottlerConfig.newBuilder()
                .setEnabled(config.enabled())
                .setThreshold(config.threshold())
                .setCustomQuery(config.customQuery())
                .putAllMetricThresholds(config.metricThresholds());
        config.rules().byApp().forEach((app, rule) -> message.putThrottledApps(app, rule(app, rule)));
        config.appMetrics()
                .forEach((app, metrics) -> message.putAppCheckedMetrics(
                        app,
                        Topodata.ThrottlerConfig.MetricNames.newBuilder()
                                .addAllNames(metrics)
                                .build()));
        return message.build();
    }

    private static Topodata.ThrottledAppRule rule(String app, AppRule rule) {
        return Topodata.ThrottledAppRule.newBuilder()
                .setName(app)
                .setRatio(rule.ratio())
                .setExpiresAt(TopologyMessages.time(rule.expires()))
                .setExempt(rule.exempt())
                .build();
    }

    public static GetThrottlerStatusResponse status(LocalTablet tablet) {
        Throttler.Status status = tablet.throttler().status();
        GetThrottlerStatusResponse.Builder message = GetThrottlerStatusResponse.newBuilder()
                .setTabletAlias(tablet.spec().alias().toString())
                .setKeyspace(tablet.spec().shard().keyspace())
                .setShard(tablet.spec().shard().name())
                .setIsLeader(tablet.spec().isPrimary())
                .setIsOpen(true)
                .setIsEnabled(status.config().enabled())
                .setCustomMetricQuery(status.config().customQuery())
                .setLagMetricQuery(Throttler.LAG_QUERY)
                .setDefaultThreshold(status.config().defaultThreshold())
                .setMetricNameUsedAsDefault(status.config().defaultMetric().label())
                .setRecentlyChecked(status.recentlyChecked())
                .putAllAppCheckedMetrics(status.appMetrics())
                .putAllMetricThresholds(status.thresholds());
        status.rules().forEach((app, rule) -> message.putThrottledApps(app, rule(app, rule)));
        status.readings().forEach((metric, reading) -> message.putAggregatedMetrics(metric, result(reading)));
        status.lastHealthy().forEach((metric, at) -> message.putMetricsHealth(metric, health(at)));
        status.recentApps().forEach((app, check) -> message.putRecentApps(app, recentApp(check)));
        return message.build();
    }

    private static MetricResult result(MetricReading reading) {
        return switch (reading) {
            case MetricReading.Measured(double value) ->
                MetricResult.newBuilder().setValue(value).build();
            case MetricReading.Failed(String reason) ->
                MetricResult.newBuilder().setError(reason).build();
        };
    }

    private static MetricHealth health(Instant healthyAt) {
        return MetricHealth.newBuilder()
                .setLastHealthyAt(TopologyMessages.time(healthyAt))
                .setSecondsSinceLastHealthy(
                        Duration.between(healthyAt, Instant.now()).toSeconds())
                .build();
    }

    private static RecentApp recentApp(Throttler.RecentCheck check) {
        return RecentApp.newBuilder()
                .setCheckedAt(TopologyMessages.time(check.at()))
                .setResponseCodeValue(check.code().number())
                .build();
    }
}
