package org.shardscope.engine.tablet;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.AppRules;
import org.shardscope.client.throttler.CheckResult;
import org.shardscope.client.throttler.CheckResult.Code;
import org.shardscope.client.throttler.CheckResult.Verdict;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.client.throttler.Metric;
import org.shardscope.client.throttler.Scope;
import org.shardscope.client.throttler.ScopedName;
import org.shardscope.client.throttler.ShardAnswer;
import org.shardscope.client.throttler.ThrottlerConfig;

/** Tells batch jobs whether they may write now. It answers from the probes' last readings, so a check runs no query. */
public final class Throttler {
    public static final String LAG_QUERY = Heartbeat.READ_QUERY;

    /** Vitess has this rule built in, for trying how a job takes a refusal. */
    private static final AppRule ALWAYS =
            new AppRule(AppRule.BUILT_IN, 1, Instant.parse("2100-01-01T00:00:00Z"), false);

    private static final int REMEMBERED_APPS = 100;

    /** An app's last check. */
    public record RecentCheck(Instant at, Code code) {}

    /**
     * The throttler at one moment. Metrics are keyed as in Vitess: {@code shard/lag}, and plain {@code shard} for the
     * default metric. A throttler that is off has no readings.
     */
    public record Status(
            ThrottlerConfig config,
            Map<String, MetricReading> readings,
            Map<String, Instant> lastHealthy,
            Map<String, RecentCheck> recentApps) {
        public boolean recentlyChecked() {
            Instant since = Instant.now().minusSeconds(2);
            return recentApps.values().stream().anyMatch(check -> check.at().isAfter(since));
        }

        /** Each threshold in force, with what the configuration says under {@code config/} and else {@code inventory/}. */
        public Map<String, Double> thresholds() {
            Map<String, Double> thresholds = new TreeMap<>();
            for (Metric metric : Metric.values()) {
                thresholds.put(metric.label(), config.thresholdOf(metric));
                thresholds.put("inventory/" + metric.label(), config.fallbackThreshold(metric));
            }
            thresholds.put(Metric.DEFAULT, config.defaultThreshold());
            thresholds.put("inventory/" + Metric.DEFAULT, config.fallbackThreshold(config.defaultMetric()));
            config.metricThresholds().forEach((metric, threshold) -> thresholds.put("config/" + metric, threshold));
            return thresholds;
        }

        /** The rules that hold now. */
        public Map<String, AppRule> rules() {
            return rulesOf(config).at(Instant.now()).byApp();
        }

        public Map<String, String> appMetrics() {
            Map<String, String> joined = new TreeMap<>();
            config.appMetrics().forEach((app, metrics) -> joined.put(app, String.join(",", metrics)));
            return joined;
        }
    }

    private final Supplier<ThrottlerConfig> configs;
    private final Function<Metric, MetricReading> own;
    private final Function<Metric, MetricReading> worstInShard;
    private final Map<String, Instant> lastHealthy = new ConcurrentHashMap<>();
    private final Map<String, Long> counts = new ConcurrentHashMap<>(Map.of("any/total", 0L, "any/error", 0L));
    private final LinkedHashMap<String, RecentCheck> recentApps = new LinkedHashMap<>();

    Throttler(
            Supplier<ThrottlerConfig> configs,
            Function<Metric, MetricReading> own,
            Function<Metric, MetricReading> worstInShard) {
        this.configs = configs;
        this.own = own;
        this.worstInShard = worstInShard;
    }

    /** Checks an app on its own metrics, each in its usual scope. A job asks its shard's primary. */
    public CheckResult check(String app) {
        return check(app, Optional.empty(), List.of());
    }

    /** A given scope overrules each metric's. With no metrics given, the app's own are checked. */
    public CheckResult check(String app, Optional<Scope> scope, List<String> metrics) {
        ThrottlerConfig config = configs.get();
        if (!config.enabled()) {
            return CheckResult.unmeasured(app);
        }
        boolean given = !metrics.isEmpty() && !app.equals(ThrottlerConfig.INTERNAL_APP);
        CheckResult result = KeyspaceThrottler.decide(
                rulesOf(config).standingOf(app, Instant.now()),
                ThreadLocalRandom.current().nextDouble(),
                measure(config, app, scope, given ? metrics : config.metricsFor(app)));
        remember(app, result.decisive().code());
        count(app, result);
        return result;
    }

    /** As {@link #check(String)}, for a cache that applies the rules itself. */
    public ShardAnswer answer(String shard, String app) {
        ThrottlerConfig config = configs.get();
        if (!config.enabled()) {
            return ShardAnswer.off(shard, app);
        }
        // The check is for the list of recent apps.
        var _ = check(app);
        return new ShardAnswer(shard, rulesOf(config), measure(config, app, Optional.empty(), config.metricsFor(app)));
    }

    private void count(String app, CheckResult result) {
        Stream<String> own =
                app.equals(ThrottlerConfig.INTERNAL_APP) || result.verdicts().isEmpty()
                        ? Stream.empty()
                        : Stream.of(result.decisive().scope().label() + "/"
                                + result.decisive().metric());
        Stream.concat(Stream.of("any"), own).forEach(name -> {
            counts.merge(name + "/total", 1L, Long::sum);
            if (result.decisive().code() != CheckResult.Code.OK) {
                counts.merge(name + "/error", 1L, Long::sum);
            }
        });
    }

    /** Checks and refusals since the start, by names such as {@code shard/lag/error} and {@code any/total}. */
    Map<String, Long> counts() {
        return Map.copyOf(counts);
    }

    public Status status() {
        ThrottlerConfig config = configs.get();
        Map<String, MetricReading> readings = observe(config);
        synchronized (recentApps) {
            return new Status(
                    config,
                    readings,
                    config.enabled() ? new TreeMap<>(lastHealthy) : Map.of(),
                    new TreeMap<>(recentApps));
        }
    }

    /** Notes which metrics are healthy now, for the times when nobody asks. */
    public void observe() {
        // Vitess counts its own look as a check.
        counts.merge("any/total", observe(configs.get()).isEmpty() ? 0L : 1L, Long::sum);
    }

    private Map<String, MetricReading> observe(ThrottlerConfig config) {
        Map<String, MetricReading> readings = new TreeMap<>();
        for (Scope scope : config.enabled() ? List.of(Scope.values()) : List.<Scope>of()) {
            for (Metric metric : Metric.values()) {
                MetricReading reading = read(metric, scope);
                String key = scope.label() + "/" + metric.label();
                for (String name : metric == config.defaultMetric() ? List.of(key, scope.label()) : List.of(key)) {
                    readings.put(name, reading);
                    if (reading instanceof MetricReading.Measured(double value)
                            && value <= config.thresholdOf(metric)) {
                        lastHealthy.put(name, Instant.now());
                    }
                }
            }
        }
        return readings;
    }

    private static AppRules rulesOf(ThrottlerConfig config) {
        return config.rules().with(ALWAYS);
    }

    private MetricReading read(Metric metric, Scope scope) {
        return (scope == Scope.SELF ? own : worstInShard).apply(metric);
    }

    private CheckResult measure(ThrottlerConfig config, String app, Optional<Scope> scope, List<String> metrics) {
        return new CheckResult(
                app,
                metrics.stream()
                        .map(metric -> judge(config, ScopedName.parse(metric), scope))
                        .toList());
    }

    private Verdict judge(ThrottlerConfig config, ScopedName name, Optional<Scope> given) {
        boolean isDefault = name.metric().equals(Metric.DEFAULT);
        Metric metric =
                isDefault ? config.defaultMetric() : Metric.named(name.metric()).orElse(null);
        Scope scope = given.or(name::scope).orElse(metric == null ? Scope.SELF : metric.usualScope());
        if (metric == null) {
            return new Verdict(name.metric(), scope, Code.UNKNOWN_METRIC, 0, 0, "no such metric");
        }
        double threshold = isDefault ? config.defaultThreshold() : config.thresholdOf(metric);
        return switch (read(metric, scope)) {
            case MetricReading.Failed(String reason) ->
                new Verdict(name.metric(), scope, Code.INTERNAL_ERROR, 0, threshold, reason);
            case MetricReading.Measured(double value) -> Verdict.measured(name.metric(), scope, value, threshold);
        };
    }

    private void remember(String app, Code code) {
        String name = app.substring(0, Math.min(app.length(), KeyspaceThrottler.MAX_NAME_LENGTH));
        synchronized (recentApps) {
            recentApps.putLast(name, new RecentCheck(Instant.now(), code));
            if (recentApps.size() > REMEMBERED_APPS) {
                recentApps.pollFirstEntry();
            }
        }
    }
}
