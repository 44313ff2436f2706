package org.shardscope.app.monitor.sampling;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.CheckResult.Code;
import org.shardscope.client.throttler.ThrottlerStatus;
import org.shardscope.client.throttler.ThrottlerStatus.RecentCheck;

/** Works out whom one shard's throttler refuses and why, from its primary's status. */
final class Refusals {
    /** Vitess's own probes, and the backfill's look at the replicas. They hold no work back. */
    private static final Set<String> PROBES = Set.of("vitess", "throttler-stimulator", "shardscope");

    /** A refused app waits before it asks again, and is held back all that time. */
    private static final long BACK_OFF_MILLIS = 3000;

    private static final String ANY_APP = "";
    private static final String OWN_SCOPE = "self/";
    private static final String SHARD_SCOPE = "shard/";

    /** A metric's value as the throttler has it, and the tablet that it comes from. */
    record Worst(Figure figure, String tablet) {}

    /** A shard's metrics, in the two scopes. */
    interface Metrics {
        Worst ofPrimary(String metric);

        Worst ofShard(String metric);

        /** Whether a check since the last sample may have found no fresh heartbeat. */
        boolean wasIdle();
    }

    private record Seen(RecentCheck check, long at) {}

    private Optional<Map<String, Seen>> lastChecks = Optional.empty();

    /** The status was not read, so a later one cannot tell which checks are new. */
    void missed() {
        lastChecks = Optional.empty();
    }

    List<Reason> explain(long now, ThrottlerStatus status, Metrics metrics) {
        Map<String, Seen> checks = follow(now, status.recentApps());
        if (!status.config().enabled()) {
            return List.of();
        }
        Set<String> apps = new TreeSet<>(status.config().appMetrics().keySet());
        status.config().rules().forEach(rule -> apps.add(rule.app()));
        apps.add(ANY_APP);
        apps.remove(AppRule.ALL);
        Map<String, Seen> refused = new HashMap<>(checks);
        refused.values().removeIf(seen -> seen.check().answer() == Code.OK || now - seen.at() > BACK_OFF_MILLIS);
        apps.addAll(refused.keySet());
        apps.removeAll(PROBES);
        List<Reason> reasons = new ArrayList<>();
        for (String app : apps) {
            reasons.addAll(new Case(app, Optional.ofNullable(refused.get(app)), status.config(), metrics).reasons(now));
        }
        return reasons;
    }

    /** A check's own time is by the tablet's clock, so it is dated by the sample in which it first appears. */
    private Map<String, Seen> follow(long now, Map<String, RecentCheck> recent) {
        Map<String, Seen> checks = new HashMap<>();
        recent.forEach((app, check) -> checks.put(
                app,
                lastChecks
                        .map(known -> Optional.ofNullable(known.get(app))
                                .filter(seen -> seen.check().equals(check))
                                .orElse(new Seen(check, now)))
                        .orElse(new Seen(check, 0))));
        lastChecks = Optional.of(checks);
        return checks;
    }

    private record Case(String app, Optional<Seen> refusal, ThrottlerStatus.Config config, Metrics metrics) {
        List<Reason> reasons(long now) {
            List<AppRule> rules = config.rulesOf(app).stream()
                    .filter(rule -> rule.expires().toEpochMilli() > now)
                    .toList();
            List<Reason> reasons = new ArrayList<>();
            if (rules.stream().noneMatch(AppRule::exempt)) {
                rules.stream()
                        .filter(rule -> rule.ratio() > 0)
                        .forEach(rule -> reasons.add(new Reason(app, got(Code.APP_DENIED), new Reason.Rule(rule))));
                config.metricsOf(app).stream()
                        .flatMap(metric -> over(metric).stream())
                        .forEach(over -> reasons.add(new Reason(app, got(Code.THRESHOLD_EXCEEDED), over)));
            }
            if (reasons.stream().noneMatch(Reason::refused)
                    && refusal.filter(seen -> seen.at() == now).isPresent()) {
                reasons.add(new Reason(app, true, otherCause()));
            }
            return reasons;
        }

        private boolean got(Code answer) {
            return refusal.filter(seen -> seen.check().answer() == answer).isPresent();
        }

        /** Unless its name has a scope, lag is judged for the shard and the rest for the primary. */
        private Optional<Reason.Over> over(String scoped) {
            String metric = scoped.substring(scoped.indexOf('/') + 1).replace("default", config.defaultMetric());
            if (scoped.startsWith(SHARD_SCOPE)
                    || (metric.equals(ThrottlerStatus.LAG) && !scoped.startsWith(OWN_SCOPE))) {
                return over(metric, metrics.ofShard(metric));
            }
            // A check over HTTP is judged for the shard, whatever the metric.
            return over(metric, metrics.ofPrimary(metric))
                    .or(() -> over(metric, metrics.ofShard(metric))
                            .filter(_ -> got(Code.THRESHOLD_EXCEEDED) && !scoped.startsWith(OWN_SCOPE)));
        }

        private Optional<Reason.Over> over(String metric, Worst worst) {
            return Optional.ofNullable(config.thresholds().get(metric))
                    .filter(threshold -> worst.figure().high() > threshold)
                    .map(threshold -> new Reason.Over(metric, worst.figure().high(), threshold, worst.tablet()));
        }

        private Reason.Other otherCause() {
            if (got(Code.UNKNOWN_METRIC) || got(Code.INTERNAL_ERROR)) {
                return Reason.Other.UNMEASURED;
            }
            boolean idle = got(Code.THRESHOLD_EXCEEDED)
                    && config.metricsOf(app).stream().anyMatch(metric -> metric.endsWith(ThrottlerStatus.LAG))
                    && metrics.wasIdle();
            return idle ? Reason.Other.IDLE_HEARTBEAT : Reason.Other.BRIEF;
        }
    }
}
