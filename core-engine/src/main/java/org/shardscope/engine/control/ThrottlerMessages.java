package org.shardscope.engine.control;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import org.shardscope.engine.tablet.CheckResult;
import org.shardscope.engine.tablet.CheckResult.Verdict;
import org.shardscope.engine.tablet.Reading;
import org.shardscope.engine.tablet.Tablet;
import org.shardscope.engine.tablet.Throttler;
import tabletmanagerdata.Tabletmanagerdata.CheckThrottlerResponse;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse.MetricHealth;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse.MetricResult;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse.RecentApp;

/** The throttler's answers as Vitess's messages. */
final class ThrottlerMessages {
    private ThrottlerMessages() {}

    static CheckThrottlerResponse check(CheckResult result) {
        Verdict decisive = result.decisive();
        CheckThrottlerResponse.Builder message = CheckThrottlerResponse.newBuilder()
                .setAppName(result.app())
                .setResponseCodeValue(decisive.code().number())
                .setValue(decisive.value())
                .setThreshold(decisive.threshold())
                .setMessage(decisive.message())
                .setError(decisive.message())
                .setSummary(summary(result.app(), decisive))
                .setRecentlyChecked(true);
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

    private static String summary(String app, Verdict verdict) {
        return switch (verdict.code()) {
            case OK -> app + " is granted access";
            case THRESHOLD_EXCEEDED ->
                "%s is denied access due to %s/%s metric value %s exceeding threshold %s"
                        .formatted(
                                app,
                                verdict.scope().label(),
                                verdict.metric(),
                                plain(verdict.value()),
                                plain(verdict.threshold()));
            case UNKNOWN_METRIC, INTERNAL_ERROR -> app + " is denied access: " + verdict.message();
        };
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    static GetThrottlerStatusResponse status(Tablet tablet) {
        Throttler.Status status = tablet.throttler().status();
        GetThrottlerStatusResponse.Builder message = GetThrottlerStatusResponse.newBuilder()
                .setTabletAlias(tablet.spec().alias().toString())
                .setKeyspace(tablet.spec().shard().keyspace())
                .setShard(tablet.spec().shard().name())
                .setIsLeader(tablet.spec().isPrimary())
                .setIsOpen(true)
                .setIsEnabled(true)
                .setLagMetricQuery(Throttler.LAG_QUERY)
                .setDefaultThreshold(Throttler.LAG_THRESHOLD_SECONDS)
                .setMetricNameUsedAsDefault(Throttler.LAG)
                .setRecentlyChecked(status.recentlyChecked())
                .putAllMetricThresholds(status.thresholds());
        status.readings().forEach((metric, reading) -> message.putAggregatedMetrics(metric, result(reading)));
        status.lastHealthy().forEach((metric, at) -> message.putMetricsHealth(metric, health(at)));
        status.recentApps().forEach((app, check) -> message.putRecentApps(app, recentApp(check)));
        return message.build();
    }

    private static MetricResult result(Reading reading) {
        return switch (reading) {
            case Reading.Measured(double value) ->
                MetricResult.newBuilder().setValue(value).build();
            case Reading.Failed(String reason) ->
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
