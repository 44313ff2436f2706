package org.shardscope.app.monitor.prometheus;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.monitor.prometheus.Scrapes.Metric;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Prometheus;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;

/** What a shared Prometheus holds beside this cluster's tablets as they are now. */
class FrameFillerTest {
    private static final Subject SHARD = new Subject("shop", "0", "");
    private static final Subject PRIMARY = SHARD.withTablet("zone1-0000000100");
    private static final Subject REPLICA = SHARD.withTablet("zone1-0000000101");
    private static final long STEP = 30_000;
    private static final int STEPS = 6;

    private Topology topology = tabletsAt("10.0.0.1", "10.0.0.2");
    private final Map<Metric, List<Prometheus.Series>> answers = new EnumMap<>(Metric.class);
    private final List<Map<String, String>> scrapedNow = new ArrayList<>();

    private static Topology tabletsAt(String primary, String replica) {
        List<Tablet> tablets = List.of(
                new Tablet(
                        PRIMARY.tablet(), TabletType.PRIMARY, Optional.of(URI.create("http://" + primary + ":15000"))),
                new Tablet(
                        REPLICA.tablet(), TabletType.REPLICA, Optional.of(URI.create("http://" + replica + ":15000"))));
        return new Topology(List.of(new Keyspace("shop", List.of(new Shard("shop", "0", true, tablets)))));
    }

    private static Map<String, String> pod(String namespace, int uid, int host) {
        return Map.of(
                "namespace",
                namespace,
                "pod",
                "example-vttablet-zone1-%010d-bfadd780".formatted(uid),
                "instance",
                "10.0.0." + host + ":15000");
    }

    /** A process that started just before step {@code first} and is seen up to {@code last}. */
    private void ran(Map<String, String> labels, int first, int last, double qps) {
        put(Metric.UPTIME, labels, first, last, step -> (step - first + 0.1) * STEP * 1e6);
        put(Metric.COUNT, labels, first, last, step -> (step - first + 0.1) * STEP / 1000 * qps);
        put(Metric.SERVER_LAG, labels, first, last, _ -> 0);
        if (last == STEPS) {
            scrapedNow.add(labels);
        }
    }

    private void put(Metric metric, Map<String, String> labels, int first, int last, IntToDoubleFunction value) {
        NavigableMap<Long, Double> values = new TreeMap<>();
        IntStream.rangeClosed(first, last).forEach(step -> values.put(step * STEP, value.applyAsDouble(step)));
        answers.computeIfAbsent(metric, _ -> new ArrayList<>()).add(new Prometheus.Series(labels, values));
    }

    /** A value for each step, rounded, with a dash for no data. */
    private String drawn(Subject subject, Measure measure, boolean lagIsPolled, long replicaSince)
            throws ClusterException {
        FrameFiller filler = new FrameFiller(
                new ScrapeTargets(topology, scrapedNow, ""),
                15_000,
                Map.of(
                        PRIMARY,
                        new FrameFiller.Known(TabletType.PRIMARY, 0),
                        REPLICA,
                        new FrameFiller.Known(TabletType.REPLICA, replicaSince)),
                lagIsPolled);
        return filler
                .frames(
                        Scrapes.of(answers),
                        IntStream.range(0, STEPS)
                                .mapToObj(step -> new Interval(step * STEP, (step + 1) * STEP))
                                .toList())
                .stream()
                .map(frame -> frame.figure(subject, measure))
                .map(figure -> figure.known() ? Long.toString(Math.round(figure.high())) : "-")
                .collect(joining(" "));
    }

    private String total(long replicaSince) throws ClusterException {
        return drawn(Subject.CLUSTER, Measure.QPS, false, replicaSince);
    }

    @Test
    void anotherClusterWithTheSameAliasesIsLeftOutAndAReplacedPodIsFollowed() throws ClusterException {
        ran(pod("prod", 100, 1), 0, STEPS, 100);
        ran(pod("prod", 101, 9), 0, 2, 10);
        ran(pod("prod", 101, 2), 3, STEPS, 20);
        ran(pod("staging", 100, 21), 0, STEPS, 5000);
        ran(pod("staging", 101, 22), 0, 4, 5000);
        assertThat(total(3 * STEP)).isEqualTo("110 110 - 120 120 120");
        assertThat(drawn(PRIMARY, Measure.QPS, false, 3 * STEP)).isEqualTo("100 100 100 100 100 100");
    }

    @Test
    void aTabletThatRanUnseenOrHasGoneLeavesNoTotal() throws ClusterException {
        ran(pod("prod", 100, 1), 0, STEPS, 100);
        ran(pod("prod", 101, 2), 4, STEPS, 20);
        assertThat(total(4 * STEP)).as("it did not exist").isEqualTo("100 100 100 - 120 120");
        assertThat(total(0)).as("it was not scraped").isEqualTo("- - - - 120 120");
        ran(pod("prod", 102, 2), 0, 1, 7);
        put(Metric.UP, pod("prod", 102, 2), 0, STEPS, step -> step <= 1 ? 1 : 0);
        assertThat(total(4 * STEP)).as("another had its address").isEqualTo("- - 100 - 120 120");
    }

    @Test
    void aRestartMakesNoPoint() throws ClusterException {
        ran(pod("prod", 100, 1), 0, STEPS, 100);
        ran(pod("prod", 101, 2), 0, 2, 1);
        ran(pod("prod", 101, 2), 3, STEPS, 5000);
        assertThat(total(3 * STEP)).isEqualTo("101 101 - 5100 5100 5100");
    }

    @Test
    void lagThatNothingMeasuredIsNotDrawn() throws ClusterException {
        ran(pod("prod", 100, 1), 0, STEPS, 1);
        ran(pod("prod", 101, 2), 0, STEPS, 1);
        assertThat(drawn(SHARD, Measure.LAG, false, 0)).isEqualTo("- - - - - -");
        assertThat(drawn(SHARD, Measure.LAG, true, 0)).isEqualTo("0 0 0 0 0 0");
        put(Metric.HEARTBEAT_WRITES, pod("prod", 100, 1), 0, STEPS, step -> Math.min(step, 4) * 30);
        put(Metric.HEARTBEAT_LAG, pod("prod", 101, 2), 0, STEPS, step -> step <= 4 ? 2 : step * 30);
        assertThat(drawn(SHARD, Measure.LAG, true, 0))
                .as("heartbeats on demand")
                .isEqualTo("- 2 2 - - -");
    }

    @Test
    void targetsThatCannotBeToldApartAreRefused() {
        ran(pod("prod", 100, 31), 0, STEPS, 1);
        ran(pod("staging", 100, 41), 0, STEPS, 1);
        assertThatThrownBy(() -> total(0)).hasMessageContaining("Give labels");
    }

    @Test
    void aHostOfTheSameNameInAnotherDomainIsNotTheTablet() throws ClusterException {
        ran(Map.of("instance", "db1.dev.test:15000"), 0, STEPS, 5000);
        ran(Map.of("instance", "db1.eu.test:15000"), 0, STEPS, 100);
        ran(Map.of("instance", "DB1.us.test:15000"), 0, STEPS, 20);
        topology = tabletsAt("db1.eu.test", "db1.us");
        assertThat(total(0)).isEqualTo("120 120 120 120 120 120");
        assertThat(drawn(PRIMARY, Measure.QPS, false, 0)).isEqualTo("100 100 100 100 100 100");

        topology = tabletsAt("db1", "db2");
        assertThatThrownBy(() -> total(0)).hasMessageContaining("several domains");
    }
}
