package org.shardscope.engine.tablet;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.shardscope.engine.tablet.CheckResult.Code;
import org.shardscope.engine.tablet.CheckResult.Scope;
import org.shardscope.engine.tablet.CheckResult.Verdict;

/** Tells batch jobs whether they may write now. It answers from the probes' last readings, so a check runs no query. */
public final class Throttler {
    public static final double LAG_THRESHOLD_SECONDS = 1;
    public static final String LAG = "lag";
    public static final String DEFAULT_METRIC = "default";
    public static final String LAG_QUERY = Heartbeat.READ_QUERY;

    /** The app of a check that names none. It is checked on every metric. */
    private static final String INTERNAL_APP = "vitess";

    private static final List<String> ALL_METRICS = List.of(DEFAULT_METRIC, LAG);
    private static final int REMEMBERED_APPS = 100;
    private static final int REMEMBERED_NAME_LENGTH = 200;

    /** An app's last check. */
    public record RecentCheck(Instant at, Code code) {}

    /**
     * The throttler at one moment. Metrics are keyed as in Vitess: {@code shard/lag}, and plain {@code shard} for the
     * default metric.
     */
    public record Status(
            Map<String, Reading> readings,
            Map<String, Double> thresholds,
            Map<String, Instant> lastHealthy,
            Map<String, RecentCheck> recentApps) {

        public boolean recentlyChecked() {
            Instant since = Instant.now().minusSeconds(2);
            return recentApps.values().stream().anyMatch(check -> check.at().isAfter(since));
        }
    }

    private final Supplier<Reading> ownLag;
    private final Supplier<Reading> shardLag;
    private final Map<Scope, Instant> lastHealthy = new ConcurrentHashMap<>();
    private final LinkedHashMap<String, RecentCheck> recentApps = new LinkedHashMap<>();

    Throttler(Supplier<Reading> ownLag, Supplier<Reading> shardLag) {
        this.ownLag = ownLag;
        this.shardLag = shardLag;
    }

    /** {@code app} may be empty; {@code metrics} may not. */
    public CheckResult check(String app, Scope scope, List<String> metrics) {
        String name = app.isEmpty() ? INTERNAL_APP : app;
        Reading lag = lag(scope);
        List<Verdict> verdicts = (name.equals(INTERNAL_APP) ? ALL_METRICS : metrics)
                .stream().map(metric -> judge(metric, scope, lag)).toList();
        CheckResult result = new CheckResult(name, verdicts);
        remember(name, result.decisive().code());
        return result;
    }

    public Status status() {
        Map<String, Reading> readings = new TreeMap<>();
        Map<String, Instant> healthy = new TreeMap<>();
        for (Scope scope : Scope.values()) {
            Reading lag = lag(scope);
            Instant healthyAt = lastHealthy.get(scope);
            for (String key : List.of(scope.label(), scope.label() + "/" + LAG)) {
                readings.put(key, lag);
                if (healthyAt != null) {
                    healthy.put(key, healthyAt);
                }
            }
        }
        Map<String, Double> thresholds = new TreeMap<>();
        for (String metric : ALL_METRICS) {
            thresholds.put(metric, LAG_THRESHOLD_SECONDS);
            thresholds.put("inventory/" + metric, LAG_THRESHOLD_SECONDS);
        }
        synchronized (recentApps) {
            return new Status(readings, thresholds, healthy, new TreeMap<>(recentApps));
        }
    }

    /** Notes which scopes are healthy now, for the times when nobody asks. */
    void observe() {
        for (Scope scope : Scope.values()) {
            lag(scope);
        }
    }

    Reading lag(Scope scope) {
        Reading lag = (scope == Scope.SELF ? ownLag : shardLag).get();
        if (lag instanceof Reading.Measured(double value) && value <= LAG_THRESHOLD_SECONDS) {
            lastHealthy.put(scope, Instant.now());
        }
        return lag;
    }

    private static Verdict judge(String requested, Scope scope, Reading lag) {
        // The path fixes the scope, so a prefix such as "shard/" is dropped.
        String metric = requested.replaceFirst("^(self|shard)/", "");
        if (!ALL_METRICS.contains(metric)) {
            return new Verdict(metric, scope, Code.UNKNOWN_METRIC, 0, 0, "no such metric");
        }
        double threshold = LAG_THRESHOLD_SECONDS;
        return switch (lag) {
            case Reading.Failed(String reason) -> new Verdict(metric, scope, Code.INTERNAL_ERROR, 0, threshold, reason);
            case Reading.Measured(double value)
            when value > threshold ->
                new Verdict(metric, scope, Code.THRESHOLD_EXCEEDED, value, threshold, "threshold exceeded");
            case Reading.Measured(double value) -> new Verdict(metric, scope, Code.OK, value, threshold, "");
        };
    }

    private void remember(String app, Code code) {
        String name = app.substring(0, Math.min(app.length(), REMEMBERED_NAME_LENGTH));
        synchronized (recentApps) {
            recentApps.putLast(name, new RecentCheck(Instant.now(), code));
            if (recentApps.size() > REMEMBERED_APPS) {
                recentApps.pollFirstEntry();
            }
        }
    }
}
