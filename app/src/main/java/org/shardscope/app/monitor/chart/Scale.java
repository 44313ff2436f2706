package org.shardscope.app.monitor.chart;

import java.util.stream.DoubleStream;

/** A value axis from zero to a round number, in round steps. */
record Scale(double step, int steps) {
    static Scale covering(double highest, int mostSteps) {
        double decade = Math.pow(10, Math.floor(Math.log10(highest / mostSteps)));
        double step = DoubleStream.of(1, 2, 5)
                .map(factor -> factor * decade)
                .filter(size -> size * mostSteps >= highest)
                .findFirst()
                .orElse(10 * decade);
        return new Scale(step, (int) Math.ceil(highest / step));
    }

    double top() {
        return step * steps;
    }
}
