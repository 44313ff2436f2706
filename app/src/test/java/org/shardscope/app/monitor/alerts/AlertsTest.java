package org.shardscope.app.monitor.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.sampling.TabletState.Condition;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;

class AlertsTest {
    private static final Subject SHARD = new Subject("shop", "-80", "");
    private static final Subject REPLICA = SHARD.withTablet("zone1-101");

    private final Alerts alerts = new Alerts();
    private Figure shardLag = Figure.of(0.1);
    private Figure replicaLag = Figure.of(0.1);
    private List<TabletState> tablets = replica("replica", Condition.SERVING);
    private Set<Subject> retired = Set.of();
    private Figure threshold = Figure.of(1);
    private List<Reason> reasons = List.of();
    private double errors;
    private long now;

    private static List<TabletState> replica(String role, Condition condition) {
        return List.of(new TabletState(REPLICA, role, condition, ""));
    }

    private List<String> toldIn(int seconds) {
        List<String> told = new ArrayList<>();
        for (int i = 0; i < seconds; i++) {
            now += 1000;
            Frame frame = new Frame(
                    new Interval(now - 1000, now),
                    Map.of(
                            SHARD,
                            new Readings(Map.of(Measure.LAG, shardLag, Measure.LAG.threshold(), threshold), reasons),
                            REPLICA,
                            new Readings(Map.of(Measure.LAG, replicaLag, Measure.ERRORS, Figure.of(errors)))));
            Alerts.News news = alerts.next(
                    new Sample(frame, Duration.ofSeconds(1), tablets, List.of(), Optional.empty(), retired));
            Stream.concat(news.raised().stream(), news.cleared().stream()).forEach(event -> told.add(event.text()));
        }
        return told;
    }

    @Test
    void lagIsToldOnceWhenItStaysAndNeverForASawtooth() {
        for (int tooth = 0; tooth < 5; tooth++) {
            shardLag = Figure.of(3);
            assertThat(toldIn(25)).isEmpty();
            shardLag = Figure.of(0.5);
            assertThat(toldIn(1)).isEmpty();
        }
        shardLag = Figure.of(3);
        assertThat(toldIn(600)).containsExactly("Lag on shop/-80 has been over 1 s for 30 s, and is 3.00 s.");
        shardLag = Figure.of(0.5);
        assertThat(toldIn(5)).containsExactly("Lag on shop/-80 is within its threshold again.");
    }

    @Test
    void timeWithoutAFigureDoesNotCount() {
        shardLag = Figure.of(3);
        toldIn(5);
        shardLag = Figure.of(Gap.STALE);
        assertThat(toldIn(60)).isEmpty();
        shardLag = Figure.of(3);
        assertThat(toldIn(5)).isEmpty();
    }

    @Test
    void oneReplicaOutOfSightDoesNotHideAnotherThatLags() {
        shardLag = Figure.MISSING;
        replicaLag = Figure.of(8);
        assertThat(toldIn(31)).hasSize(1);
    }

    @Test
    void aTabletIsToldWhenItStaysAwayAndWhenItReturns() {
        toldIn(1);
        tablets = replica("replica", Condition.UNREACHABLE);
        assertThat(toldIn(5)).isEmpty();
        assertThat(toldIn(100)).containsExactly("zone1-101 of shop/-80 does not answer.");
        tablets = replica("replica", Condition.SERVING);
        assertThat(toldIn(5)).containsExactly("zone1-101 of shop/-80 serves again.");
        tablets = List.of();
        assertThat(toldIn(100)).containsExactly("zone1-101 of shop/-80 has left the topology.");
    }

    @Test
    void theEndOfAReshardIsNoAlarm() {
        toldIn(1);
        tablets = List.of();
        assertThat(toldIn(3)).isEmpty();
        retired = Set.of(SHARD);
        assertThat(toldIn(1)).isEmpty();
        retired = Set.of();
        assertThat(toldIn(100)).isEmpty();
    }

    @Test
    void aBackupIsNoAlarm() {
        toldIn(1);
        tablets = replica("backup", Condition.NOT_SERVING);
        assertThat(toldIn(100)).isEmpty();
    }

    @Test
    void withoutAThrottlerLagIsToldFromHalfAMinute() {
        threshold = Figure.MISSING;
        shardLag = Figure.of(20);
        assertThat(toldIn(60)).isEmpty();
        shardLag = Figure.of(80);
        assertThat(toldIn(60)).containsExactly("Lag on shop/-80 has been over 30 s for 30 s, and is 80.00 s.");
    }

    @Test
    void stalledReplicationIsToldWithinSecondsButNotForAReparent() {
        List<Reason> broken = List.of(
                new Reason("", false, new Reason.Stall("zone1-101", Reason.Stall.Kind.BROKEN, "No such table.")));
        reasons = broken;
        assertThat(toldIn(3)).isEmpty();
        reasons = List.of();
        assertThat(toldIn(3)).isEmpty();
        reasons = broken;
        assertThat(toldIn(5)).containsExactly("Replication is broken on zone1-101 of shop/-80: No such table.");
        reasons = List.of();
        replicaLag = Figure.MISSING;
        assertThat(toldIn(60)).isEmpty();
        replicaLag = Figure.of(0);
        assertThat(toldIn(2)).containsExactly("Replication runs again on zone1-101 of shop/-80.");
    }

    @Test
    void errorsAreToldWhenTheyRiseAndStayAndNotForABurstOrASteadyRate() {
        errors = 5;
        assertThat(toldIn(600)).isEmpty();
        errors = 5000;
        assertThat(toldIn(1)).isEmpty();
        errors = 5;
        assertThat(toldIn(60)).isEmpty();
        errors = 50;
        assertThat(toldIn(15))
                .singleElement()
                .asString()
                .matches("Errors in shop have risen to \\d\\d a second, from [56]\\.\\d\\.");
        assertThat(toldIn(600)).isEmpty();
        errors = 5;
        assertThat(toldIn(15)).containsExactly("Errors in shop are as usual again.");
    }
}
