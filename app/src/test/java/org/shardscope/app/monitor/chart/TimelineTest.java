package org.shardscope.app.monitor.chart;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.monitor.sampling.Sample;

class TimelineTest {
    private static Timeline timeline(double... seconds) {
        return Timeline.endOf(
                Arrays.stream(seconds)
                        .mapToObj(at -> new Sample(Instant.EPOCH, at, List.of()))
                        .toList(),
                Duration.ofSeconds(10));
    }

    @Test
    void aLineBreaksAtUnknownValuesAndUnwatchedTime() {
        List<List<Sample>> runs =
                timeline(0, 11, 11.25, 11.5, 11.75, 19.75, 20).runs(sample -> sample.seconds() != 11.5);
        assertThat(runs.stream().map(run -> run.stream().map(Sample::seconds).toList()))
                .containsExactly(List.of(11.0, 11.25), List.of(11.75), List.of(19.75, 20.0));
    }

    @Test
    void thePointerFindsOnlyASampleThatIsThere() {
        Timeline timeline = timeline(15, 15.25, 20);
        assertThat(timeline.at(0.52).map(Sample::seconds)).contains(15.25);
        assertThat(timeline.at(0.8)).isEmpty();
    }

    @Test
    void theValueAxisCoversItsHighestValueInRoundSteps() {
        assertThat(Scale.covering(1.5)).isEqualTo(new Scale(0.5, 3));
        assertThat(Scale.covering(401)).isEqualTo(new Scale(200, 3));
        assertThat(Stream.of(0.0, 0.5, 100.0, 2000.0).map(Figures::plain)).containsExactly("0", "0.5", "100", "2,000");
    }
}
