package org.shardscope.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.monitor.board.Remarks;
import org.shardscope.app.monitor.board.ThrottleExplanation;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.chart.TimeAxis;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Tasks;

class MonitorViewModelTest {
    private static final Remarks REMARKS = new Remarks("", "", "", "", "", "", "", Optional.empty());
    private static final Subject SHARD = new Subject("shop", "0", "");

    private History history;
    private MonitorViewModel monitor;
    private long now = System.currentTimeMillis();

    @BeforeEach
    void start(@TempDir Path folder) {
        history = new History(folder);
        monitor = new MonitorViewModel(history, REMARKS, new TimeAxis(Duration.ofSeconds(30)), Tasks.inline());
    }

    @AfterEach
    void stop() {
        history.close();
    }

    private void record(int seconds, Reason... reasons) {
        for (int i = 0; i < seconds; i++) {
            now += 1000;
            Frame frame = new Frame(
                    new Interval(now - 1000, now),
                    Map.of(SHARD, new Readings(Map.of(Measure.QPS, Figure.of(5)), List.of(reasons))));
            history.add(frame, List.of());
            monitor.add(new Sample(frame, Duration.ofSeconds(1), List.of(), List.of(), Optional.empty()));
        }
    }

    private Timeline shown() {
        return monitor.boardProperty().get().timeline();
    }

    @Test
    void drawsNothingOutOfSightAndMissesNothingWhilePaused() {
        record(40);
        assertThat(shown().frames()).isEmpty();
        monitor.inSightProperty().set(true);
        assertThat(shown().frames()).hasSize(30);

        monitor.axis().pauseOrResume();
        Interval held = shown().range();
        record(10);
        assertThat(shown().range()).isEqualTo(held);
        monitor.axis().pauseOrResume();
        assertThat(shown().range().end()).isEqualTo(now);
        assertThat(shown().unwatched()).isEmpty();
    }

    @Test
    void aPickedMomentIsLetGoOnceItHasLeftTheChart() {
        TimeAxis axis = new TimeAxis(Duration.ofSeconds(30));
        axis.advance(100_000);
        axis.pin(OptionalLong.of(90_000));
        axis.advance(119_000);
        assertThat(axis.pinnedProperty().get()).hasValue(90_000);
        axis.advance(121_000);
        assertThat(axis.pinnedProperty().get()).isEmpty();

        axis.open(20_000);
        axis.advance(500_000);
        assertThat(axis.pinnedProperty().get()).hasValue(20_000);
        axis.pan(60_000);
        assertThat(axis.pinnedProperty().get()).isEmpty();
    }

    @Test
    void aPickedMomentKeepsItsExplanationWhileThePresentMovesOn() {
        monitor.inSightProperty().set(true);
        record(1, new Reason("purge", true, Reason.Other.UNMEASURED));
        long refusedAt = now;
        record(60);
        assertThat(monitor.explanationProperty().get().orElseThrow().findings()).isEmpty();

        monitor.axis().pan(-45_000);
        monitor.axis().pin(OptionalLong.of(refusedAt - 300));
        record(3);
        assertThat(monitor.explanationProperty().get().orElseThrow().findings())
                .extracting(ThrottleExplanation.Finding::headline)
                .containsExactly("purge was refused on shop/0");
    }
}
