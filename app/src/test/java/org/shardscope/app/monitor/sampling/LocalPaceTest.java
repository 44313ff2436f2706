package org.shardscope.app.monitor.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;

class LocalPaceTest {
    private final LocalPace pace = new LocalPace();

    private Duration after(int seconds, Figure qps, double lag) {
        Readings readings = new Readings(Map.of(Measure.QPS, qps, Measure.LAG, Figure.of(lag)));
        Frame frame = new Frame(new Interval(0, seconds * 1000L), Map.of(Subject.CLUSTER, readings));
        pace.note(new Sample(frame, pace.period(), List.of(), List.of(), Optional.empty()));
        return pace.period();
    }

    @Test
    void slowsOnlyAfterALongCalmAndQuickensAtTheFirstSign() {
        assertThat(after(9, Figure.of(0), 0.1)).isEqualTo(LocalPace.BUSY);
        assertThat(after(1, Figure.of(0), 0.1)).isEqualTo(LocalPace.IDLE);
        assertThat(after(1, Figure.of(1), 0.1)).isEqualTo(LocalPace.BUSY);
        assertThat(after(60, Figure.of(0), 2)).isEqualTo(LocalPace.BUSY);
        assertThat(after(60, Figure.MISSING, 0.1)).isEqualTo(LocalPace.BUSY);
    }
}
