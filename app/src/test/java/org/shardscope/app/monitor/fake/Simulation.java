package org.shardscope.app.monitor.fake;

import io.vitess.proto.Topodata;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.app.monitor.fake.FakeVitess.Page;
import org.shardscope.app.monitor.fake.FakeVitess.Place;
import replicationdata.Replicationdata;
import tabletmanagerdata.Tabletmanagerdata.GetThrottlerStatusResponse;

/**
 * Tablets that answer like Vitess 23, four to a shard and 50 shards to a keyspace. Every tenth hangs, the first shard
 * is hot, and a replica of the second lags.
 */
public final class Simulation implements FakeVitess.Answers {
    public static final int TABLETS_PER_SHARD = 4;
    public static final int USUAL_QPS = 100;
    public static final int HOT_QPS = 800;
    public static final int LAGGING_UID = 5;
    public static final double HIGH_LAG = 12;

    /** Polls are not judged while both processes are still loading and compiling their code. */
    public static final Duration WARM_UP = Duration.ofSeconds(20);

    /** A busy Vitess 23 primary's counters came to 56 kB. */
    private static final int VARS_BYTES = 60_000;

    private static final int SHARDS_PER_KEYSPACE = 50;
    public static final Map<String, Double> THRESHOLDS = Map.of(
            "lag",
            5.0,
            "loadavg",
            1.0,
            "threads_running",
            100.0,
            "history_list_length",
            1e9,
            "mysqld-loadavg",
            1.0,
            "mysqld-datadir-used-ratio",
            0.98);
    private static final String OTHER_COUNTERS = otherCounters();

    private final long began = System.nanoTime();
    private final AtomicLong firstPolled = new AtomicLong();

    private final Map<Integer, Long> lastPolled = new ConcurrentHashMap<>();
    private final Queue<Long> millisBetweenPolls = new LinkedBlockingQueue<>();

    /**
     * Serves that many tablets and prints vtctld's port. When its input ends, it prints the shortest, median and longest
     * time in milliseconds that a tablet saw between two polls.
     */
    public static void main(String[] arguments) throws IOException {
        Simulation simulation = new Simulation();
        try (FakeVitess vitess = new FakeVitess(places(Integer.parseInt(arguments[0])), simulation)) {
            System.out.println(vitess.port());
            System.in.readAllBytes();
        }
        List<Long> times = simulation.millisBetweenPolls.stream().sorted().toList();
        System.out.println(times.getFirst() + " " + times.get(times.size() / 2) + " " + times.getLast());
    }

    public static List<Place> places(int tablets) {
        return IntStream.range(0, tablets)
                .mapToObj(uid -> {
                    int shard = uid / TABLETS_PER_SHARD;
                    int first = shard % SHARDS_PER_KEYSPACE * 5;
                    return new Place(
                            uid,
                            "sim" + shard / SHARDS_PER_KEYSPACE,
                            "%02x-%02x".formatted(first, first + 5),
                            uid % TABLETS_PER_SHARD == 0 ? Topodata.TabletType.PRIMARY : Topodata.TabletType.REPLICA);
                })
                .toList();
    }

    public static boolean hangs(int uid) {
        return uid % 10 == 9;
    }

    private static String otherCounters() {
        StringBuilder json = new StringBuilder();
        for (int i = 0; json.length() < VARS_BYTES; i++) {
            json.append(
                    "\"ConnPoolCounter%d\": %d,\n\"Timings%d\": {\"Histograms\":{\"Exec\":{\"500000\":%d,\"inf\":0,\"Count\":7}}},\n"
                            .formatted(i, i * 7919L, i, i));
        }
        return json.toString();
    }

    @Override
    public Optional<Page> page(int uid, String target) {
        if (target.equals("/debug/vars")) {
            long now = System.nanoTime();
            firstPolled.compareAndSet(0, now);
            Optional.ofNullable(lastPolled.put(uid, now))
                    .filter(last -> last - firstPolled.get() > WARM_UP.toNanos())
                    .ifPresent(last -> millisBetweenPolls.add((now - last) / 1_000_000));
        }
        if (hangs(uid)) {
            return Optional.empty();
        }
        if (target.equals("/debug/vars")) {
            return Optional.of(new Page(200, vars(uid)));
        }
        if (!target.startsWith("/throttler/check-self")) {
            return Optional.of(new Page(302, ""));
        }
        String metrics = THRESHOLDS.entrySet().stream()
                .map(metric -> "\"%s\":{\"ResponseCode\":%d,\"Value\":%s,\"Threshold\":%s}"
                        .formatted(
                                metric.getKey(),
                                value(uid, metric.getKey()) > metric.getValue() ? 2 : 1,
                                value(uid, metric.getKey()),
                                metric.getValue()))
                .collect(Collectors.joining(","));
        return Optional.of(new Page(uid == LAGGING_UID ? 429 : 200, "{\"Metrics\":{" + metrics + "}}"));
    }

    private String vars(int uid) {
        long uptime = System.nanoTime() - began;
        long queries = uptime / 1000 * (uid < TABLETS_PER_SHARD ? HOT_QPS : USUAL_QPS) / 1_000_000;
        String plans = Stream.of("Select", "Insert", "Update", "Delete", "COMMIT")
                .map(plan -> "\"%s\":{\"Count\":%d,\"Time\":%d}".formatted(plan, queries / 5, queries / 5 * 2_000_000))
                .collect(Collectors.joining(","));
        return "{" + OTHER_COUNTERS
                + """
                "Queries":{"Histograms":{%s}},"Errors":{"ABORTED":%d},"HeartbeatWrites":%d,"Uptime":%d,
                "TabletStateName":"SERVING","TabletType":"%s"}""".formatted(
                                plans,
                                queries / 500,
                                uptime / 250_000_000,
                                uptime,
                                uid % TABLETS_PER_SHARD == 0 ? "primary" : "replica");
    }

    private double value(int uid, String metric) {
        double ripple = 0.5 + 0.4 * Math.sin(uid + (System.nanoTime() - began) / 2e10);
        return metric.equals("lag") && uid == LAGGING_UID
                ? HIGH_LAG
                : metric.contains("_") ? Math.rint(20 * ripple) : ripple;
    }

    @Override
    public GetThrottlerStatusResponse throttlerStatus(int uid) {
        var status = GetThrottlerStatusResponse.newBuilder()
                .setIsOpen(true)
                .setIsEnabled(true)
                .putAllMetricThresholds(THRESHOLDS);
        for (String metric : THRESHOLDS.keySet()) {
            double worst = IntStream.range(uid, uid + TABLETS_PER_SHARD)
                    .mapToDouble(member -> value(member, metric))
                    .max()
                    .orElseThrow();
            status.putAggregatedMetrics("self/" + metric, result(value(uid, metric)))
                    .putAggregatedMetrics("shard/" + metric, result(worst));
        }
        return status.build();
    }

    @Override
    public Optional<Replicationdata.FullStatus> fullStatus(int uid) {
        var status = Replicationdata.FullStatus.newBuilder();
        status.getReplicationStatusBuilder().setIoState(3).setSqlState(3).setReplicationLagSeconds((int)
                value(uid, "lag"));
        return Optional.of(status.build());
    }

    private static GetThrottlerStatusResponse.MetricResult result(double value) {
        return GetThrottlerStatusResponse.MetricResult.newBuilder()
                .setValue(value)
                .build();
    }
}
