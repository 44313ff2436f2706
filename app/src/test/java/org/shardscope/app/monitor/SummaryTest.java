package org.shardscope.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.TabletState;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Tone;

class SummaryTest {
    private static final Subject LEGACY = new Subject("legacy", "0", "");
    private static final Subject SUITE = new Subject("suite", "-80", "");

    private static Headline lagBeside80Seconds(Figure legacy, Reason... reasons) {
        Map<Subject, Readings> subjects = Map.of(
                Subject.CLUSTER,
                new Readings(Map.of(Measure.LAG, legacy)),
                LEGACY,
                new Readings(Map.of(Measure.LAG, legacy), List.of(reasons)),
                SUITE,
                new Readings(Map.of(Measure.LAG, Figure.of(80))));
        List<TabletState> tablets = Stream.of(LEGACY.withTablet("a"), SUITE.withTablet("b"))
                .map(tablet -> new TabletState(tablet, "replica", TabletState.Condition.SERVING, ""))
                .toList();
        return new Summary(
                        new Sample(
                                new Frame(new Interval(0, 1), subjects),
                                Duration.ofSeconds(1),
                                tablets,
                                List.of(),
                                Optional.empty()),
                        Subject.CLUSTER)
                .lag();
    }

    @Test
    void oneKeyspaceWithoutAFigureHidesNoOthers() {
        assertThat(lagBeside80Seconds(Figure.of(Gap.OFF)))
                .isEqualTo(new Headline("80.00 s", Tone.WARNING, "unknown on legacy/0"));
    }

    @Test
    void aStallStandsBesideTheWorstFigure() {
        Reason stall = new Reason("", false, new Reason.Stall("a", Reason.Stall.Kind.BROKEN, "No such table."));
        assertThat(lagBeside80Seconds(Figure.of(Gap.STOPPED), stall))
                .isEqualTo(new Headline("80.00 s  ·  1 broken", Tone.DANGER, "a: No such table."));
    }
}
