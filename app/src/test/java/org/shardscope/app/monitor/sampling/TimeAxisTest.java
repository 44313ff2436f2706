package org.shardscope.app.monitor.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class TimeAxisTest {
    private final TimeAxis axis = new TimeAxis();

    private double at(long wallMillis, long steadyMillis) {
        return axis.advance(Instant.ofEpochMilli(wallMillis), steadyMillis * 1_000_000);
    }

    @Test
    void sleepCountsButAClockSetBackDoesNot() {
        assertThat(at(50_000, 7000)).isZero();
        assertThat(at(50_260, 7250)).isEqualTo(0.25);
        assertThat(at(110_260, 7500)).isEqualTo(60.25);
        assertThat(at(20_000, 7750)).isEqualTo(60.5);
    }
}
