package org.shardscope.engine.tablet;

import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.shardscope.engine.catalog.KeyRange;
import org.shardscope.engine.tablet.CheckResult.Scope;
import org.shardscope.engine.tablet.CheckResult.Verdict;
import org.shardscope.engine.tablet.StatusServer.Page;
import org.shardscope.engine.tablet.StatusServer.Parameters;

/** A tablet's HTTP pages, in vttablet's shapes. Where releases of Vitess differ, a page has the fields of all. */
final class TabletPages {
    private final Tablet tablet;
    private final long startedAt = System.nanoTime();

    private TabletPages(Tablet tablet) {
        this.tablet = tablet;
    }

    static Map<String, Function<Parameters, Page>> of(Tablet tablet) {
        TabletPages pages = new TabletPages(tablet);
        return Map.of(
                "/throttler/check", parameters -> pages.check(Scope.SHARD, parameters),
                "/throttler/check-self", parameters -> pages.check(Scope.SELF, parameters),
                "/throttler/status", _ -> Page.ok(pages.status()),
                "/debug/vars", _ -> Page.ok(pages.variables()),
                "/debug/health", _ -> pages.health("ok"),
                "/healthz", _ -> pages.health("ok\n"));
    }

    private Page check(Scope scope, Parameters parameters) {
        String app = parameters.all("app").stream().findFirst().orElse("");
        List<String> metrics = parameters.all("m");
        CheckResult result =
                tablet.throttler().check(app, scope, metrics.isEmpty() ? List.of(Throttler.DEFAULT_METRIC) : metrics);
        Map<String, Object> byMetric = new TreeMap<>();
        result.verdicts().forEach(verdict -> byMetric.put(verdict.metric(), fields(verdict, result.app())));
        Verdict decisive = result.decisive();
        Map<String, Object> body = fields(decisive, result.app());
        body.put("RecentlyChecked", true);
        body.put("MetricName", decisive.metric());
        body.put("Metrics", byMetric);
        return new Page(decisive.code().httpStatus(), body);
    }

    private static Map<String, Object> fields(Verdict verdict, String app) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("StatusCode", verdict.code().httpStatus());
        fields.put("ResponseCode", verdict.code().number());
        fields.put("Value", verdict.value());
        fields.put("Threshold", verdict.threshold());
        fields.put("Message", verdict.message());
        fields.put("AppName", app);
        fields.put("Scope", verdict.scope().label());
        return fields;
    }

    private Map<String, Object> status() {
        Throttler.Status status = tablet.throttler().status();
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("Keyspace", tablet.spec().shard().keyspace());
        body.put("Shard", tablet.spec().shard().name());
        body.put("IsLeader", tablet.spec().isPrimary());
        body.put("IsOpen", true);
        body.put("IsEnabled", true);
        body.put("IsDormant", false);
        body.put("RecentlyChecked", status.recentlyChecked());
        body.put("IsRecentlyChecked", status.recentlyChecked());
        body.put("Query", Throttler.LAG_QUERY);
        body.put("CustomQuery", "");
        body.put("Threshold", Throttler.LAG_THRESHOLD_SECONDS);
        body.put("MetricNameUsedAsDefault", Throttler.LAG);
        body.put("AggregatedMetrics", withOldKeys(map(status.readings(), (_, reading) -> aggregate(reading))));
        body.put("MetricsHealth", withOldKeys(map(status.lastHealthy(), (_, at) -> metricHealth(at))));
        body.put("MetricsThresholds", status.thresholds());
        body.put("ThrottledApps", List.of());
        body.put("AppCheckedMetrics", Map.of());
        body.put("RecentApps", map(status.recentApps(), TabletPages::recentApp));
        return body;
    }

    private static Object aggregate(Reading reading) {
        return switch (reading) {
            case Reading.Measured(double value) -> Map.of("Value", value);
            case Reading.Failed(String reason) -> Map.of("Err", Map.of("Message", reason));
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

    private Map<String, Object> variables() {
        TabletSpec spec = tablet.spec();
        KeyRange range = KeyRange.parse(spec.shard().name());
        Map<String, Object> body = new TreeMap<>(tablet.queryService().stats().snapshot());
        body.put("Uptime", System.nanoTime() - startedAt);
        body.put("QPS", tablet.queryRates().snapshot());
        body.put("BuildVersion", Build.DESCRIPTION);
        body.put("TabletAlias", spec.alias().toString());
        body.put("TabletKeyspace", spec.shard().keyspace());
        body.put("TabletShard", spec.shard().name());
        body.put("TabletKeyRangeStart", HexFormat.of().formatHex(range.start()));
        body.put("TabletKeyRangeEnd", HexFormat.of().formatHex(range.end()));
        body.put("TabletType", spec.type().lowerCase());
        body.put("TabletStateName", tablet.isServing() ? "SERVING" : "NOT_SERVING");
        body.put("HeartbeatWrites", tablet.heartbeat().map(Heartbeat::writes).orElse(0L));
        body.put(
                "HeartbeatWriteErrors",
                tablet.heartbeat().map(Heartbeat::errors).orElse(0L));
        // A lag that is not known is left out.
        if (tablet.throttler().lag(Scope.SELF) instanceof Reading.Measured(double seconds)) {
            body.put("HeartbeatCurrentLagNs", Math.round(seconds * 1e9));
            body.put("replicationLagSec", (long) seconds);
            body.put("ThrottlerAggregatedSelfLag", seconds);
            body.put("ThrottlerAggregatedSelfDefault", seconds);
        }
        if (tablet.throttler().lag(Scope.SHARD) instanceof Reading.Measured(double seconds)) {
            body.put("ThrottlerAggregatedShardLag", seconds);
            body.put("ThrottlerAggregatedShardDefault", seconds);
        }
        return body;
    }

    private Page health(String healthy) {
        return tablet.isServing() ? Page.ok(healthy) : new Page(500, "not ok: the tablet's server does not answer");
    }
}
