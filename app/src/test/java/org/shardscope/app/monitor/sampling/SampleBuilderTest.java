package org.shardscope.app.monitor.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.sql.ServerCounters;
import org.shardscope.client.tablet.StatementKind;
import org.shardscope.client.tablet.TabletVars;
import org.shardscope.client.tablet.Timing;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.CheckResult.Code;
import org.shardscope.client.throttler.ThrottlerStatus;
import org.shardscope.client.throttler.ThrottlerStatus.Config;
import org.shardscope.client.throttler.ThrottlerStatus.RecentCheck;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;

class SampleBuilderTest {
    private static final Duration PERIOD = Duration.ofMillis(250);
    private static final Subject SHARD = new Subject("shop", "0", "");
    private static final Poll FAILED = new Poll(0, Optional.empty(), Optional.empty(), "No answer.");
    private static final Optional<URI> ADDRESS = Optional.of(URI.create("http://127.0.0.1:1"));
    private static final Tablet PRIMARY = new Tablet("a", TabletType.PRIMARY, ADDRESS);
    private static final Tablet REPLICA = new Tablet("b", TabletType.REPLICA, ADDRESS);

    private final SampleBuilder builder = new SampleBuilder();
    private List<Tablet> tablets = List.of(PRIMARY, REPLICA);
    private Config config = new Config(true, "", Map.of("lag", 1.0, "loadavg", 2.0), List.of(), Map.of());
    private Map<String, RecentCheck> checks = Map.of();
    private double loadavg = 0.5;
    private long now = 1_000_000;

    private static TabletVars vars(long millis, Timing selects, long heartbeats) {
        return new TabletVars(
                Map.of(StatementKind.SELECT, selects),
                0,
                0,
                OptionalLong.of(millis * 1_000_000),
                OptionalLong.of(heartbeats),
                OptionalLong.of(7_000_000_000L),
                true,
                false);
    }

    private Poll poll(TabletVars vars, double ownLag, double shardLag) {
        return new Poll(
                0,
                Optional.of(vars),
                Optional.of(new ThrottlerStatus(
                        config,
                        true,
                        false,
                        Map.of("lag", ownLag, "loadavg", loadavg),
                        Map.of("lag", shardLag, "loadavg", loadavg),
                        checks)),
                "");
    }

    private Poll counted(long millis, long queries) {
        return poll(vars(millis, new Timing(queries, 0, 0), now), 0.1, 0.1);
    }

    private Poll lagging(double own, double shard) {
        return poll(vars(now, Timing.NONE, now), own, shard);
    }

    private Sample next(Poll... polls) {
        now += PERIOD.toMillis();
        Map<String, Poll> byAlias = new HashMap<>();
        for (int i = 0; i < polls.length; i++) {
            byAlias.put(tablets.get(i).alias(), polls[i]);
        }
        Topology topology = new Topology(List.of(new Keyspace("shop", List.of(new Shard("shop", "0", true, tablets)))));
        return builder.next(
                new Interval(now - PERIOD.toMillis(), now),
                PERIOD,
                new SampleBuilder.Polled(topology, byAlias, Optional.empty()));
    }

    private Figure qps(long millis, long queries) {
        return next(counted(millis, queries), counted(millis, 0)).frame().figure(Subject.CLUSTER, Measure.QPS);
    }

    private Figure lag(Poll primary, Poll replica) {
        return next(primary, replica).frame().figure(SHARD, Measure.LAG);
    }

    private void healthyForAWhile() {
        for (int i = 0; i < 12; i++) {
            assertThat(lag(lagging(0.1, 0.2), lagging(0.2, 0.2))).isEqualTo(Figure.of(0.2));
        }
    }

    private List<Reason> reasons(Poll primary, Poll replica) {
        return next(primary, replica).frame().subjects().get(SHARD).reasons();
    }

    @Test
    void aShardIsRetiredWhenItsRecordGoesAndNotWhenItsTabletsDo() {
        next(FAILED, FAILED);
        tablets = List.of();
        assertThat(next().retired()).isEmpty();
        SampleBuilder.Polled gone = new SampleBuilder.Polled(new Topology(List.of()), Map.of(), Optional.empty());
        assertThat(builder.next(new Interval(now, now + 250), PERIOD, gone).retired())
                .containsExactly(SHARD);
    }

    @Test
    void dividesByTheMeasuredInterval() {
        assertThat(qps(10_000, 1000)).isEqualTo(Figure.MISSING);
        assertThat(qps(10_250, 1050)).isEqualTo(Figure.of(200));
        assertThat(qps(10_750, 1100)).isEqualTo(Figure.of(100));
    }

    @Test
    void pollsAnsweredTogetherOrOutOfOrderMakeNoSpike() {
        qps(10_000, 0);
        assertThat(qps(10_499, 499)).isEqualTo(Figure.of(1000));
        assertThat(qps(10_500, 510)).isEqualTo(Figure.of(1020));
        assertThat(qps(10_400, 400)).isEqualTo(Figure.of(1000));
    }

    @Test
    void aRestartIsAGapEvenIfTheCounterHasCaughtUp() {
        qps(60_000, 5000);
        assertThat(qps(60_250, 10)).isEqualTo(Figure.MISSING);
        assertThat(qps(60_500, 20)).isEqualTo(Figure.of(40));
        assertThat(qps(300, 90_000)).isEqualTo(Figure.MISSING);
    }

    @Test
    void theMeanOverASleepIsNotShownAsThePresent() {
        qps(10_000, 0);
        assertThat(qps(3_600_000, 9_000_000)).isEqualTo(Figure.MISSING);
        assertThat(Sampler.interval(10_000, 10_300, 250)).isEqualTo(new Interval(10_000, 10_300));
        assertThat(Sampler.interval(10_000, 70_000, 250)).isEqualTo(new Interval(69_750, 70_000));
        assertThat(Sampler.interval(10_000, 4000, 250)).isEqualTo(new Interval(3750, 4000));
    }

    @Test
    void aFailedPollLeavesNoTotalAndNoAverageOverTheGap() {
        qps(10_000, 0);
        Frame frame = next(counted(10_250, 25), FAILED).frame();
        assertThat(frame.figure(SHARD.withTablet("a"), Measure.QPS)).isEqualTo(Figure.of(100));
        for (Measure measure :
                List.of(Measure.QPS, Measure.ERRORS, Measure.LATENCY, Measure.LAG, Measure.metric("loadavg"))) {
            assertThat(frame.figure(Subject.CLUSTER, measure)).isEqualTo(Figure.MISSING);
        }
        assertThat(qps(10_500, 50)).isEqualTo(Figure.MISSING);
        assertThat(qps(10_750, 75)).isEqualTo(Figure.of(100));
    }

    @Test
    void aTabletThatHasShutDownIsNotMissedFromTheSum() {
        tablets = List.of(PRIMARY, new Tablet("b", TabletType.REPLICA, Optional.empty()));
        next(counted(10_000, 0), FAILED);
        Sample sample = next(counted(10_250, 25), FAILED);
        assertThat(sample.frame().figure(SHARD, Measure.QPS)).isEqualTo(Figure.of(100));
        assertThat(sample.tablets().getLast().condition()).isEqualTo(TabletState.Condition.SHUT_DOWN);
    }

    @Test
    void latencyIsWeightedByQueriesAndNeedsOne() {
        next(counted(0, 0), counted(0, 0));
        Poll fast = poll(vars(1000, new Timing(99, 99_000_000, 0), 1), 0.1, 0.1);
        Poll slow = poll(vars(1000, new Timing(1, 901_000_000, 1), 1), 0.1, 0.1);
        Frame frame = next(fast, slow).frame();
        assertThat(frame.figure(SHARD, Measure.LATENCY)).isEqualTo(Figure.of(0.01));
        assertThat(frame.figure(SHARD, Measure.SLOW)).isEqualTo(Figure.of(1));
        assertThat(frame.figure(SHARD, Measure.qpsOf(StatementKind.SELECT))).isEqualTo(Figure.of(100));
        frame = next(poll(vars(2000, new Timing(99, 99_000_000, 0), 2), 0.1, 0.1), FAILED)
                .frame();
        assertThat(frame.figure(SHARD.withTablet("a"), Measure.LATENCY)).isEqualTo(Figure.of(Gap.IDLE));
    }

    @Test
    void theRampAfterTheLastHeartbeatAndItsEchoAfterTheNextAreStale() {
        healthyForAWhile();
        for (double age = 1.3; age < 30; age += 0.25) {
            Poll idle = poll(vars(now, Timing.NONE, 48), age, age);
            Frame frame = next(idle, idle).frame();
            assertThat(frame.figure(SHARD, Measure.LAG)).isEqualTo(Figure.of(Gap.STALE));
            assertThat(frame.throttled(SHARD)).isFalse();
        }
        assertThat(lag(lagging(0.1, 30), lagging(30, 30))).isEqualTo(Figure.of(Gap.STALE));
        healthyForAWhile();
    }

    @Test
    void aReplicaThatLacksHeartbeatsIsBehindEvenWhileTheyAreIdle() {
        assertThat(lag(poll(vars(now, Timing.NONE, 48), 20, 90), lagging(90, 90)))
                .isEqualTo(Figure.of(90));
    }

    @Test
    void withThePrimaryOutOfSightAnOldHeartbeatSaysNothing() {
        healthyForAWhile();
        Frame frame = next(FAILED, lagging(9, 9)).frame();
        assertThat(frame.figure(SHARD, Measure.LAG)).isEqualTo(Figure.MISSING);
        assertThat(frame.figure(SHARD.withTablet("b"), Measure.LAG)).isEqualTo(Figure.of(Gap.STALE));
    }

    @Test
    void aLearnerHasADelayOfItsOwnOutsideTheShardsLag() {
        tablets = List.of(PRIMARY, REPLICA, new Tablet("c", TabletType.RDONLY, ADDRESS, Map.of("learner", "true")));
        Frame frame = next(lagging(0.1, 0.2), lagging(0.2, 0.2), lagging(7, 7)).frame();
        assertThat(frame.figure(SHARD.withTablet("c"), Measure.LEARNER_DELAY)).isEqualTo(Figure.of(7));
        assertThat(frame.figure(SHARD, Measure.LEARNER_DELAY)).isEqualTo(Figure.of(7));
        assertThat(next(lagging(0.1, 0.2), lagging(0.2, 0.2), FAILED).frame().figure(SHARD, Measure.LAG))
                .isEqualTo(Figure.of(0.2));
    }

    @Test
    void anAppIsJudgedByItsOwnMetricsAndAnExemptOneByNone() {
        healthyForAWhile();
        AppRule exemption = new AppRule("vip", 0, Instant.ofEpochMilli(now + 60_000), true);
        config = new Config(
                true,
                "",
                config.thresholds(),
                List.of(exemption),
                Map.of("vcopier", List.of("loadavg"), "vip", List.of("loadavg")));
        loadavg = 3;
        checks = Map.of("vreplication:vcopier", new RecentCheck(Instant.EPOCH, Code.THRESHOLD_EXCEEDED));
        Reason.Over over = new Reason.Over("loadavg", 3, 2, "a");
        assertThat(reasons(lagging(0.1, 0.2), lagging(0.2, 0.2)))
                .containsExactly(new Reason("vcopier", false, over), new Reason("vreplication:vcopier", true, over));
    }

    @Test
    void aRefusalFromBeforeTheWatchIsNotShownAsNew() {
        checks = Map.of("purge", new RecentCheck(Instant.EPOCH, Code.THRESHOLD_EXCEEDED));
        assertThat(reasons(lagging(9, 9), lagging(9, 9))).isEmpty();
        assertThat(reasons(lagging(9, 9), lagging(9, 9))).isEmpty();
        checks = Map.of("purge", new RecentCheck(Instant.EPOCH.plusSeconds(1), Code.THRESHOLD_EXCEEDED));
        assertThat(reasons(lagging(0.1, 0.1), lagging(0.1, 0.1)))
                .containsExactly(new Reason("purge", true, Reason.Other.IDLE_HEARTBEAT));
    }

    @Test
    void marksAReparentAndANewTablet() {
        assertThat(next(counted(0, 0), counted(0, 0)).events()).isEmpty();
        tablets = List.of(new Tablet("a", TabletType.REPLICA, ADDRESS), REPLICA);
        assertThat(next(counted(0, 0), counted(0, 0)).events()).isEmpty();
        tablets = List.of(
                tablets.getFirst(),
                new Tablet("b", TabletType.PRIMARY, ADDRESS),
                new Tablet("c", TabletType.RDONLY, ADDRESS));
        assertThat(next(counted(0, 0), counted(0, 0), FAILED).events())
                .extracting(Event::text)
                .containsExactly("shop/0 was reparented from a to b.", "c joined shop/0 as rdonly.");
    }

    @Test
    void withoutAThresholdTheThrottlerIsNotCalledOpen() {
        config = new Config(true, "", Map.of(), List.of(), Map.of());
        assertThat(next(lagging(0.1, 0.2), lagging(0.2, 0.2)).frame().figure(SHARD, Measure.THROTTLED))
                .isEqualTo(Figure.MISSING);
    }

    @Test
    void aChangeThatSpreadsOverShardsIsMarkedOnceAndAFlickerNever() {
        ConfigChanges changes = new ConfigChanges();
        Config off = new Config(false, "", Map.of(), List.of(), Map.of());
        Config raised = new Config(true, "", Map.of("lag", 2.5, "loadavg", 2.0), List.of(), Map.of());
        List<String> told = new ArrayList<>();
        for (Config step : List.of(config, config, off, config, config, off, off, raised, raised)) {
            for (String shard : List.of("-80", "80-")) {
                changes.next(0, new Subject("shop", shard, ""), step).forEach(event -> told.add(event.text()));
            }
        }
        assertThat(told)
                .containsExactly(
                        "shop: the throttler was switched off.",
                        "shop: the throttler was switched on.",
                        "shop: the threshold of lag became 2.5.");
    }

    private static Poll bySeconds(Poll poll, double seconds) {
        return poll.with(new ReplicaHealth(Figure.of(seconds), Optional.empty(), ""));
    }

    @Test
    void idleTimeIsNeverCountedAsLag() {
        healthyForAWhile();
        for (double age = 1.3; age < 60; age += 0.25) {
            Poll idle = poll(vars(now, Timing.NONE, 48), age, age);
            Frame frame = next(idle, bySeconds(idle, 0)).frame();
            assertThat(frame.figure(SHARD, Measure.LAG)).isEqualTo(Figure.of(0));
            assertThat(frame.heartbeatsIdle(Subject.CLUSTER)).isTrue();
        }
        // The replica is 4 s behind, so its newest heartbeat is still the one from before the pause.
        for (int i = 0; i < 16; i++) {
            assertThat(lag(lagging(0.1, 60), bySeconds(lagging(60, 60), 4))).isEqualTo(Figure.of(4));
        }
        assertThat(lag(lagging(0.1, 4.2), bySeconds(lagging(4.2, 4.2), 4))).isEqualTo(Figure.of(4.2));
    }

    @Test
    void withTheThrottlerOffHeartbeatsCountOnlyWhileThePrimaryWritesThem() {
        Optional<ThrottlerStatus> off = Optional.of(new ThrottlerStatus(
                new Config(false, "", Map.of(), List.of(), Map.of()), true, false, Map.of(), Map.of(), Map.of()));
        Poll replica = bySeconds(lagging(0, 0).with(off, ""), 5);
        Poll primary = replica;
        Figure lag = Figure.MISSING;
        for (int i = 0; i < 12; i++) {
            primary = lagging(0, 0).with(off, "");
            lag = lag(primary, replica);
        }
        assertThat(lag).isEqualTo(Figure.of(7));
        for (int i = 0; i < 12; i++) {
            lag = lag(primary, replica);
        }
        assertThat(lag).isEqualTo(Figure.of(5));
    }

    private static Poll.Counted server(long second, long uptime, long kills) {
        return new Poll.Counted(
                second * 1_000_000_000, new ServerCounters(Duration.ofSeconds(uptime), kills, Map.of()));
    }

    private List<String> told(Poll primary) {
        return next(primary, counted(0, 0)).events().stream().map(Event::text).toList();
    }

    @Test
    void marksRestartsThatNoPollFailedOn() {
        assertThat(told(counted(60_000, 0).with(server(0, 500, 3)))).isEmpty();
        assertThat(told(counted(60_250, 0).with(server(5, 2, 0))))
                .containsExactly("The database server of a restarted.");
        assertThat(told(counted(60_500, 0).with(server(35, 9, 0))))
                .containsExactly("The database server of a restarted.");
        assertThat(told(counted(100, 0).with(server(40, 14, 0)))).containsExactly("Tablet a restarted.");
    }

    @Test
    void killsAreMarkedAtOnceAndThenOnceAMinute() {
        assertThat(told(counted(0, 0).with(server(0, 500, 3)))).isEmpty();
        assertThat(told(counted(0, 0).with(server(5, 505, 4)))).containsExactly("a of shop ran 1 KILL statement.");
        assertThat(told(counted(0, 0).with(server(10, 510, 9)))).isEmpty();
        now += 60_000;
        assertThat(told(counted(0, 0).with(server(70, 570, 10)))).containsExactly("a of shop ran 6 KILL statements.");
    }

    @Test
    void aCellThatCannotBeReadLeavesNoTotals() {
        Topology partial = new Topology(
                List.of(new Keyspace("shop", List.of(new Shard("shop", "0", true, tablets)))), List.of("zone2"));
        qps(10_000, 0);
        Map<String, Poll> polls = Map.of("a", counted(10_250, 25), "b", counted(10_250, 0));
        Frame frame = builder.next(
                        new Interval(now, now + 250),
                        PERIOD,
                        new SampleBuilder.Polled(partial, polls, Optional.empty()))
                .frame();
        assertThat(frame.figure(SHARD.withTablet("a"), Measure.QPS)).isEqualTo(Figure.of(100));
        assertThat(frame.figure(Subject.CLUSTER, Measure.QPS)).isEqualTo(Figure.MISSING);
        assertThat(frame.figure(SHARD, Measure.LAG)).isEqualTo(Figure.MISSING);
    }
}
