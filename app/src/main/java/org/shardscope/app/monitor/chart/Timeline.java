package org.shardscope.app.monitor.chart;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.shardscope.app.monitor.sampling.Sample;
import org.shardscope.app.monitor.sampling.ShardSample;
import org.shardscope.client.topology.Shard;

/** The samples on a time axis that ends at the newest. A position runs from 0 at its left to 1 at its right. */
public record Timeline(List<Sample> samples, Duration span) {
    /** Samples further apart than this have unwatched time between them, which no line may cross. */
    private static final double LONGEST_STEP_SECONDS = 1;

    public static Timeline endOf(List<Sample> history, Duration span) {
        return new Timeline(
                history.stream()
                        .filter(sample -> history.getLast().seconds() - sample.seconds() <= span.toSeconds())
                        .toList(),
                span);
    }

    double position(Sample sample) {
        return 1 - (samples.getLast().seconds() - sample.seconds()) / span.toSeconds();
    }

    /** The sample taken at a position, if one was. */
    Optional<Sample> at(double position) {
        ToDoubleFunction<Sample> secondsAway = sample -> Math.abs(position(sample) - position) * span.toSeconds();
        return samples.stream()
                .min(Comparator.comparingDouble(secondsAway))
                .filter(sample -> secondsAway.applyAsDouble(sample) <= LONGEST_STEP_SECONDS / 2);
    }

    /** The unbroken stretches of samples that pass a test. */
    List<List<Sample>> runs(Predicate<Sample> test) {
        List<List<Sample>> runs = new ArrayList<>();
        Sample previous = null;
        for (Sample sample : samples) {
            if (!test.test(sample)) {
                previous = null;
                continue;
            }
            if (previous == null || sample.seconds() - previous.seconds() > LONGEST_STEP_SECONDS) {
                runs.add(new ArrayList<>());
            }
            runs.getLast().add(sample);
            previous = sample;
        }
        return runs;
    }

    List<Shard> shards() {
        return samples.isEmpty()
                ? List.of()
                : samples.getLast().shards().stream().map(ShardSample::shard).toList();
    }
}
