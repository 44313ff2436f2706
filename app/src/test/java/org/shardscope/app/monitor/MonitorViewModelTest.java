package org.shardscope.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.monitor.sampling.Sample;

class MonitorViewModelTest {
    private final MonitorViewModel model = new MonitorViewModel();

    private void addSeconds(int from, int to) {
        IntStream.rangeClosed(from, to).forEach(second -> model.add(new Sample(Instant.EPOCH, second, List.of())));
    }

    private List<Double> shown() {
        return model.timelineProperty().get().samples().stream()
                .map(Sample::seconds)
                .toList();
    }

    @Test
    void aLongerSpanShowsWhatWasAlreadySampled() {
        addSeconds(0, 400);
        assertThat(shown()).startsWith(370.0).endsWith(400.0);
        model.spanProperty().set(Duration.ofMinutes(5));
        assertThat(shown()).startsWith(100.0).endsWith(400.0);
    }

    @Test
    void pausingHoldsTheChartsAndLosesNothing() {
        addSeconds(0, 5);
        model.pausedProperty().set(true);
        addSeconds(6, 9);
        assertThat(shown()).hasSize(6);
        assertThat(model.latestProperty().get().map(Sample::seconds)).contains(9.0);
        model.pausedProperty().set(false);
        assertThat(shown()).hasSize(10);
    }

    @Test
    void aToothMustRiseAndFallAllTheWay() {
        assertThat(Teeth.count(new double[] {0, 1.2, 0.9, 1.3, 0.1, 0.8, 0.2, 1.1, 0.4, 2}, 1, 0.5))
                .isEqualTo(2);
    }
}
