package org.shardscope.app.monitor;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;

/** Counts the teeth of a sawtooth: rises above a high mark that are followed by a fall below a low one. */
final class Teeth {
    private Teeth() {}

    /** From over the threshold to under half of it. */
    static int inLag(List<Frame> frames, Subject keyspace) {
        return count(
                frames.stream()
                        .mapToDouble(frame ->
                                frame.figure(keyspace, Measure.LAG).high() / frame.threshold(keyspace, Measure.LAG))
                        .toArray(),
                1,
                0.5);
    }

    /** From over half of the busy rate, which is the 90th percentile, to under a tenth of it. */
    static int inQps(List<Frame> frames, Subject keyspace) {
        double[] rates = known(frames, keyspace, Measure.QPS).toArray();
        double busy = Arrays.stream(rates)
                .sorted()
                .skip(rates.length * 9L / 10)
                .findFirst()
                .orElse(0);
        return count(rates, busy / 2, busy / 10);
    }

    static DoubleStream known(List<Frame> frames, Subject subject, Measure measure) {
        return frames.stream()
                .map(frame -> frame.figure(subject, measure))
                .filter(Figure::known)
                .mapToDouble(Figure::high);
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
