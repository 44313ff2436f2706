package org.shardscope.app.monitor;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.shardscope.app.monitor.sampling.Lag;
import org.shardscope.app.monitor.sampling.Sample;

/** Counts the teeth of a sawtooth: rises above a high mark that are followed by a fall below a low one. */
final class Teeth {
    private Teeth() {}

    /** From over the threshold to under half of it. */
    static int inLag(List<Sample> samples) {
        return count(
                samples.stream()
                        .flatMapToDouble(sample -> sample.worstLag() instanceof Lag.Measured lag
                                ? DoubleStream.of(lag.seconds() / lag.threshold())
                                : DoubleStream.empty())
                        .toArray(),
                1,
                0.5);
    }

    /** From over half of the busy rate, which is the 90th percentile, to under a tenth of it. */
    static int inQps(List<Sample> samples) {
        double[] rates = samples.stream()
                .flatMapToDouble(sample -> sample.qps().stream())
                .toArray();
        double busy = Arrays.stream(rates)
                .sorted()
                .skip(rates.length * 9L / 10)
                .findFirst()
                .orElse(0);
        return count(rates, busy / 2, busy / 10);
    }

    static int count(double[] values, double high, double low) {
        int teeth = 0;
        boolean risen = false;
        for (double value : values) {
            if (value > high) {
                risen = true;
            } else if (risen && value < low) {
                risen = false;
                teeth++;
            }
        }
        return teeth;
    }
}
