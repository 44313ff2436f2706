package org.shardscope.engine.tablet;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a shard's heartbeats were flowing, which turns the age of a heartbeat into lag. Time in which none was written
 * (the cluster was stopped, the primary was down, the machine slept) makes the last one old without any replica
 * being behind, so it does not count. Times are epoch nanoseconds.
 */
public final class HeartbeatHistory {
    private static final long LONGEST_GAP = Duration.ofSeconds(2).toNanos();
    private static final int REMEMBERED_OUTAGES = 64;

    /** {@code reported} is false for a mere gap, during which the primary may have committed other work. */
    private record Outage(long start, long end, boolean reported) {}

    private final Deque<Outage> outages = new ArrayDeque<>();
    private long newest;
    private @Nullable MetricReading interruption = MetricReading.NOT_COLLECTED;

    /** Notes the heartbeat that an earlier run left behind. */
    public synchronized void resumeFrom(long timestamp) {
        newest = timestamp;
    }

    synchronized void written(long timestamp) {
        if (timestamp < newest) {
            // The clock was set back, so earlier times no longer compare.
            outages.clear();
        } else if (interruption != null || timestamp - newest > LONGEST_GAP) {
            outages.addLast(new Outage(newest, timestamp, interruption != null));
            if (outages.size() > REMEMBERED_OUTAGES) {
                outages.removeFirst();
            }
        }
        newest = timestamp;
        interruption = null;
    }

    synchronized void failed(String reason) {
        interruption = new MetricReading.Failed("the primary cannot write its heartbeat: " + reason);
    }

    /** The age of the oldest heartbeat after {@code seen}. Unlike lag, it does not rise and fall between heartbeats. */
    public synchronized Optional<Duration> delay(long seen, long now) {
        if (!(lag(seen, now) instanceof MetricReading.Measured(double seconds))) {
            return Optional.empty();
        }
        long nanos = seen >= newest ? 0 : Math.round(seconds * 1e9) - Heartbeat.INTERVAL.toNanos();
        return Optional.of(Duration.ofNanos(Math.max(0, nanos)));
    }

    /** The lag in seconds of a server whose newest heartbeat is {@code seen}. */
    synchronized MetricReading lag(long seen, long now) {
        if (interruption != null) {
            return interruption;
        }
        if (now - newest > LONGEST_GAP) {
            return new MetricReading.Failed("the primary has stopped writing its heartbeat");
        }
        if (seen > now) {
            return new MetricReading.Failed("the clock was set back");
        }
        long lag = now - seen;
        for (Outage outage : outages) {
            if (outage.reported() ? outage.start() >= seen : outage.start() == seen) {
                lag -= outage.end() - outage.start();
            }
        }
        return new MetricReading.Measured(Math.round(lag / 1e3) / 1e6);
    }
}
