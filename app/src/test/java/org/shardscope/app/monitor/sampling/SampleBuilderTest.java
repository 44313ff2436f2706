package org.shardscope.app.monitor.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.shardscope.client.tablet.StatementKind;
import org.shardscope.client.tablet.TabletVars;
import org.shardscope.client.tablet.ThrottlerCheck;
import org.shardscope.client.tablet.ThrottlerCheck.Verdict;
import org.shardscope.client.tablet.Timing;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;

class SampleBuilderTest {
    private static final ThrottlerCheck HEALTHY = new ThrottlerCheck(Verdict.OK, 0.1, 1, "");
    private static final ThrottlerCheck LAGGING = new ThrottlerCheck(Verdict.THRESHOLD_EXCEEDED, 2.5, 1, "");
    private static final Poll FAILED =
            new Poll(0, Optional.empty(), Optional.empty(), Optional.empty(), Optional.of("Down."));
    private static final Topology TOPOLOGY = new Topology(List.of(new Keyspace(
            "shop",
            List.of(new Shard(
                    "shop",
                    "0",
                    true,
                    List.of(
                            new Tablet("primary", TabletType.PRIMARY, Optional.empty()),
                            new Tablet("replica", TabletType.REPLICA, Optional.empty())))))));

    private final SampleBuilder builder = new SampleBuilder();

    private static Poll poll(long millis, long queries, long heartbeats, ThrottlerCheck own, ThrottlerCheck shard) {
        long nanos = millis * 1_000_000;
        return new Poll(
                nanos,
                Optional.of(new TabletVars(
                        Map.of(StatementKind.SELECT, new Timing(queries, 0, 0)),
                        0,
                        OptionalLong.of(nanos),
                        OptionalLong.of(heartbeats),
                        OptionalLong.empty(),
                        true,
                        true)),
                Optional.of(own),
                Optional.of(shard),
                Optional.empty());
    }

    private static Poll poll(long millis, long queries) {
        return poll(millis, queries, millis, HEALTHY, HEALTHY);
    }

    private Sample next(Poll primary, Poll replica) {
        return new Sample(Instant.EPOCH, 0, builder.next(TOPOLOGY, Map.of("primary", primary, "replica", replica)));
    }

    private OptionalDouble qps(long millis, long queries) {
        return next(poll(millis, queries), poll(millis, 0)).qps();
    }

    @Test
    void dividesByTheMeasuredInterval() {
        assertThat(qps(10_000, 1000)).isEmpty();
        assertThat(qps(10_250, 1050)).hasValue(200);
        assertThat(qps(10_750, 1100)).hasValue(100);
    }

    @Test
    void pollsAnsweredTogetherOrOutOfOrderMakeNoSpike() {
        qps(10_000, 0);
        assertThat(qps(10_499, 499)).hasValue(1000);
        assertThat(qps(10_500, 510)).hasValue(1020);
        assertThat(qps(10_400, 400)).hasValue(1000);
    }

    @Test
    void aRestartIsAGapEvenIfTheCounterHasCaughtUp() {
        qps(60_000, 5000);
        assertThat(qps(60_250, 10)).isEmpty();
        assertThat(qps(60_500, 20)).hasValue(40);
        assertThat(qps(300, 90_000)).isEmpty();
    }

    @Test
    void aFailedPollLeavesNoTotalAndNoAverageOverTheGap() {
        qps(10_000, 0);
        Sample sample = next(poll(10_250, 25), FAILED);
        assertThat(sample.shards().getFirst().tablets().getFirst().qps()).hasValue(100);
        assertThat(sample.qps()).isEmpty();
        assertThat(qps(10_500, 50)).isEmpty();
        assertThat(qps(10_750, 75)).hasValue(100);
    }

    @Test
    void aDeadReplicaIsNotLowLag() {
        qps(10_000, 0);
        assertThat(next(poll(10_250, 0), FAILED).worstLag()).isEqualTo(Lag.Unknown.MISSING);
    }

    @Test
    void thePrimaryAnswersForItsShard() {
        qps(10_000, 0);
        Sample sample = next(poll(10_250, 0, 10_250, HEALTHY, LAGGING), poll(10_250, 0));
        assertThat(sample.worstLag()).isEqualTo(new Lag.Measured(2.5, 1));
        assertThat(sample.throttled()).isTrue();
    }

    @Test
    void withoutAShardCheckTheWorstTabletCounts() {
        ThrottlerCheck gone = new ThrottlerCheck(Verdict.UNSUPPORTED, 0, 0, "");
        qps(10_000, 0);
        assertThat(next(poll(10_250, 0, 10_250, HEALTHY, gone), poll(10_250, 0, 0, LAGGING, gone))
                        .worstLag())
                .isEqualTo(new Lag.Measured(2.5, 1));
    }

    @Test
    void aDisabledThrottlerIsOff() {
        ThrottlerCheck off = new ThrottlerCheck(Verdict.OFF, 0, 0, "");
        assertThat(next(poll(0, 0, 0, off, off), poll(0, 0, 0, off, off)).worstLag())
                .isEqualTo(Lag.Unknown.OFF);
    }

    @Test
    void theAgeOfAnIdleHeartbeatIsNotLag() {
        for (long millis = 0; millis < 5000; millis += 250) {
            Sample sample = next(poll(millis, 0, 48, LAGGING, LAGGING), poll(millis, 0, 0, LAGGING, LAGGING));
            assertThat(sample.worstLag()).isEqualTo(Lag.Unknown.STALE);
            assertThat(sample.throttled()).isFalse();
        }
    }
}
