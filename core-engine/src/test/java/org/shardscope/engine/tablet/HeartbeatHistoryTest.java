package org.shardscope.engine.tablet;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.shardscope.engine.tablet.MetricReading.Failed;
import org.shardscope.engine.tablet.MetricReading.Measured;

class HeartbeatHistoryTest {
    private final HeartbeatHistory history = new HeartbeatHistory();

    private static long at(double seconds) {
        return 1_700_000_000_000_000_000L + Math.round(seconds * 1e9);
    }

    private void beat(int fromSecond, int toSecond) {
        for (int tenth = fromSecond * 10; tenth <= toSecond * 10; tenth++) {
            history.written(at(tenth / 10.0));
        }
    }

    @Test
    void lagIsTheAgeOfTheHeartbeat() {
        beat(0, 30);
        assertThat(history.lag(at(4), at(30.05))).isEqualTo(new Measured(26.05));
    }

    @Test
    void delayIsTheAgeOfTheFirstMissingHeartbeat() {
        beat(0, 30);
        assertThat(history.delay(at(30), at(30.09))).contains(Duration.ZERO);
        assertThat(history.delay(at(29), at(30.05))).contains(Duration.ofMillis(950));
        assertThat(history.delay(at(30), at(40))).isEmpty();
    }

    @Test
    void nothingIsKnownBeforeTheFirstHeartbeatOfThisRun() {
        history.resumeFrom(at(10));
        assertThat(history.lag(at(10), at(3600))).isEqualTo(MetricReading.NOT_COLLECTED);
    }

    @Test
    void timeSpentStoppedIsNotLagButABacklogIs() {
        history.resumeFrom(at(10));
        history.written(at(3600));
        assertThat(history.lag(at(10), at(3600.05))).isEqualTo(new Measured(0.05));
        assertThat(history.lag(at(3), at(3600.05))).isEqualTo(new Measured(7.05));
        assertThat(history.lag(at(3600), at(3600.05))).isEqualTo(new Measured(0.05));
    }

    @Test
    void aSleepingMachineIsNotLag() {
        beat(0, 5);
        assertThat(history.lag(at(5), at(500))).isInstanceOf(Failed.class);
        history.written(at(500));
        assertThat(history.lag(at(5), at(500.1))).isEqualTo(new Measured(0.1));
    }

    @Test
    void aStalledHeartbeatHidesNoLagOfAReplicaThatWasBehind() {
        beat(0, 5);
        history.written(at(8));

        assertThat(history.lag(at(4.5), at(8.1))).isEqualTo(new Measured(3.6));
    }

    @Test
    void aPrimaryThatCannotWriteIsAnErrorAndItsDowntimeIsNotLag() {
        beat(0, 5);
        history.failed("gone");
        assertThat(history.lag(at(5), at(5.2))).isEqualTo(new Failed("the primary cannot write its heartbeat: gone"));
        history.written(at(6.5));
        assertThat(history.lag(at(5), at(6.6))).isEqualTo(new Measured(0.1));
    }

    @Test
    void aClockSetBackGivesNoNegativeLag() {
        history.resumeFrom(at(50));
        beat(100, 105);
        history.written(at(20));
        assertThat(history.lag(at(105), at(20.05))).isInstanceOf(Failed.class);
        assertThat(history.lag(at(20), at(20.05))).isEqualTo(new Measured(0.05));
    }
}
