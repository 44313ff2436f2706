package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Places samples in time. The steady clock stands still while the machine sleeps, which would join the samples from
 * before to those from after, and the wall clock can be set back. So each step is the longer of the two.
 */
final class TimeAxis {
    /** Two clocks are never read at quite the same moment, and such differences must not add up. */
    private static final Duration LEAST_SLEEP = Duration.ofSeconds(1);

    private @Nullable Instant lastTime;
    private long lastNanos;
    private Duration elapsed = Duration.ZERO;

    /** Takes a reading of each clock, and returns the seconds since the first. */
    double advance(Instant time, long nanos) {
        if (lastTime != null) {
            Duration steady = Duration.ofNanos(nanos - lastNanos);
            Duration wall = Duration.between(lastTime, time);
            elapsed = elapsed.plus(wall.minus(steady).compareTo(LEAST_SLEEP) > 0 ? wall : steady);
        }
        lastTime = time;
        lastNanos = nanos;
        return elapsed.toNanos() / 1e9;
    }
}
