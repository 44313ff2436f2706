package org.shardscope.app.monitor.prometheus;

import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.monitor.sampling.Rates;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.client.Prometheus;
import org.shardscope.client.tablet.StatementKind;

/**
 * What Prometheus has of one target at each step of a stretch of time. Counters are read as they are, with the
 * tablet's own clock, because {@code rate()} guesses at the ends of its window and across a restart.
 */
final class Scrapes {
    /** In a query, {@code $on} stands for the matchers, and {@code $step} for the step. */
    enum Metric {
        UPTIME("vttablet_uptime{$on}"),
        UP("up{$on}"),
        STATE("vttablet_tablet_server_state{$on} == 1"),
        COUNT("vttablet_queries_count{$on}"),
        SECONDS("sum without (plan_type) (vttablet_queries_sum{$on})"),
        FAST("sum without (plan_type, le) (vttablet_queries_bucket{le=\"0.1\",$on})"),
        ERRORS("sum without (error_code) (vttablet_errors{error_code!=\"OK\",$on})"),
        HEARTBEAT_WRITES("vttablet_heartbeat_writes{$on}"),
        HEARTBEAT_LAG("max_over_time(vttablet_heartbeat_current_lag_ns{$on}[$step]) / 1e9"
                + " and changes(vttablet_heartbeat_reads{$on}[$step]) > 0"),
        THROTTLER_LAG("max_over_time(vttablet_throttler_aggregated_self_lag{$on}[$step])"
                + " and changes(vttablet_throttler_aggregated_self_lag{$on}[$step]) > 0"),
        SERVER_LAG("max_over_time(vttablet_replication_lag_sec{$on}[$step])"),
        CHECKS("vttablet_throttler_check_any_total{$on}"),
        /** Unlike the counter of all refusals, these leave out the throttler's checks of itself. */
        REFUSALS("{__name__=~\"vttablet_throttler_check_(self|shard)_.+_error\",$on}");

        private final String query;

        Metric(String query) {
            this.query = query;
        }

        String query(String matchers, long step) {
            return query.replace("$step", step + "ms").replace("$on", matchers);
        }
    }

    private final Map<String, String> labels;
    private final Map<Metric, Map<Long, Double>> values = new EnumMap<>(Metric.class);
    private final Map<StatementKind, Map<Long, Double>> counts = new EnumMap<>(StatementKind.class);
    private final NavigableMap<Long, Map<String, String>> states = new TreeMap<>();

    Scrapes(Map<String, String> labels) {
        this.labels = labels;
    }

    /** Sorts the answers to every metric's query by target. */
    static Collection<Scrapes> of(Map<Metric, List<Prometheus.Series>> answers) {
        Map<Map<String, String>, Scrapes> targets = new HashMap<>();
        Stream.of(Metric.UPTIME, Metric.UP)
                .flatMap(metric -> answers.getOrDefault(metric, List.of()).stream())
                .forEach(series -> targets.computeIfAbsent(series.labels(), Scrapes::new));
        Map<String, List<Scrapes>> byInstance =
                targets.values().stream().collect(Collectors.groupingBy(Scrapes::instance));
        answers.forEach((metric, all) -> all.forEach(series ->
                byInstance.getOrDefault(series.labels().getOrDefault("instance", ""), List.of()).stream()
                        .filter(target -> series.labels().entrySet().containsAll(target.labels.entrySet()))
                        .max(Comparator.comparingInt(target -> target.labels.size()))
                        .ifPresent(target -> target.add(metric, series))));
        return targets.values();
    }

    private void add(Metric metric, Prometheus.Series series) {
        series.values().forEach((time, value) -> {
            values.computeIfAbsent(metric, _ -> new HashMap<>()).merge(time, value, Double::sum);
            if (metric == Metric.STATE) {
                states.put(time, series.labels());
            } else if (metric == Metric.COUNT) {
                counts.computeIfAbsent(
                                StatementKind.ofPlan(series.labels().getOrDefault("plan_type", "")),
                                _ -> new HashMap<>())
                        .merge(time, value, Double::sum);
            }
        });
    }

    Map<String, String> labels() {
        return labels;
    }

    String instance() {
        return labels.getOrDefault("instance", "");
    }

    /** Other programs can share the tablets' job. */
    boolean isTablet() {
        return values.containsKey(Metric.UPTIME);
    }

    /** Whether Prometheus scraped it, or tried to, at either end of the step. */
    boolean existed(Interval step) {
        return has(Metric.UPTIME, step) || has(Metric.UP, step);
    }

    boolean has(Metric metric, Interval step) {
        return at(metric, step.start()).isPresent() || at(metric, step.end()).isPresent();
    }

    Optional<Double> at(Metric metric, long time) {
        return Optional.ofNullable(values.getOrDefault(metric, Map.of()).get(time));
    }

    Collection<Double> all(Metric metric) {
        return values.getOrDefault(metric, Map.of()).values();
    }

    /** Its keyspace, shard or type by its own word, which Vitess gives from 24 on. A target's label of that name pushes it aside. */
    Optional<String> own(String label, long time) {
        Map<String, String> state = Optional.ofNullable(states.floorEntry(time))
                .or(() -> Optional.ofNullable(states.firstEntry()))
                .map(Map.Entry::getValue)
                .orElse(Map.of());
        return Optional.ofNullable(state.get("exported_" + label))
                .or(() -> Optional.ofNullable(state.get(label)).filter(_ -> !labels.containsKey(label)));
    }

    /** The seconds between its scrapes at the two ends of the step, unless it restarted or was not scraped in time. */
    Optional<Double> seconds(Interval step, long scrapeMillis) {
        return at(Metric.UPTIME, step.start())
                .flatMap(before -> at(Metric.UPTIME, step.end())
                        .filter(after -> after / 1e6 >= step.length() - scrapeMillis)
                        .map(after -> (after - before) / 1e9))
                .filter(seconds -> seconds > 0 && Math.abs(seconds * 1000 - step.length()) <= 1.2 * scrapeMillis);
    }

    /** A counter that has not appeared yet is zero. */
    double rise(Metric metric, Interval step) {
        return rise(values.getOrDefault(metric, Map.of()), step);
    }

    private static double rise(Map<Long, Double> counter, Interval step) {
        return counter.getOrDefault(step.end(), 0.0) - counter.getOrDefault(step.start(), 0.0);
    }

    Optional<Rates> rates(Interval step, long scrapeMillis) {
        Map<Measure, Double> rises = new HashMap<>();
        rises.put(Measure.QPS, rise(Metric.COUNT, step));
        rises.put(Measure.LATENCY, rise(Metric.SECONDS, step) * 1e9);
        rises.put(Measure.ERRORS, rise(Metric.ERRORS, step));
        for (StatementKind kind : StatementKind.values()) {
            rises.put(Measure.qpsOf(kind), rise(counts.getOrDefault(kind, Map.of()), step));
        }
        // Many a Prometheus drops the buckets.
        if (values.containsKey(Metric.FAST) || counts.isEmpty()) {
            rises.put(Measure.SLOW, Math.max(0, rise(Metric.COUNT, step) - rise(Metric.FAST, step)));
        }
        return seconds(step, scrapeMillis)
                .filter(_ -> rises.values().stream().allMatch(rise -> rise >= 0))
                .map(seconds -> new Rates(Map.copyOf(Maps.transformValues(rises, rise -> rise / seconds))));
    }
}
