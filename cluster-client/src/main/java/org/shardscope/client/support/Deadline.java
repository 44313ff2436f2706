package org.shardscope.client.support;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/** A moment on the monotonic clock, which a change of the time of day does not move. */
public final class Deadline {
    private final long start = System.nanoTime();
    private final long nanos;

    private Deadline(Duration limit) {
        nanos = Math.max(0, NANOSECONDS.convert(limit));
    }

    public static Deadline after(Duration limit) {
        return new Deadline(limit);
    }

    public boolean hasPassed() {
        return System.nanoTime() - start >= nanos;
    }

    /** Zero once it has passed. */
    public Duration left() {
        return Duration.ofNanos(Math.max(0, nanos - (System.nanoTime() - start)));
    }

    /** Waits before another try. False, and at once, if the deadline has passed or the thread is interrupted. */
    public boolean pause(Duration time) {
        Duration left = left();
        return left.isPositive() && Waiting.pause(time.compareTo(left) < 0 ? time : left);
    }
}
