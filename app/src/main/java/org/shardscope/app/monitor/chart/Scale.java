package org.shardscope.app.monitor.chart;

import java.util.stream.DoubleStream;

/** A value axis from zero to a round number, in round steps. */
record Scale(double step, int steps) {
    private static final int MOST_STEPS = 4;

    static Scale covering(double highest) {
        double decade = Math.pow(10, Math.floor(Math.log10(highest / MOST_STEPS)));
        double step = DoubleStream.of(1, 2, 5)
                .map(factor -> factor * decade)
                .filter(size -> size * MOST_STEPS >= highest)
                .findFirst()
                .orElse(10 * decade);
        return new Scale(step, (int) Math.ceil(highest / step));
    }

    double top() {
        return step * steps;
    }
}
