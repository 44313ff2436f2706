package org.shardscope.app.operations.workflow;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalDouble;

/** Works out a copy's speed from its count of rows, which Vitess updates only now and then. */
final class CopyMeter {
    private static final Duration WINDOW = Duration.ofSeconds(60);
    private static final Duration SHORTEST_SPAN = Duration.ofSeconds(1);

    private record Sample(long nanos, long rows) {}

    private final Deque<Sample> samples = new ArrayDeque<>();

    /** Takes a sample, and gives the rows a second over the last minute's. Empty until there are two. */
    OptionalDouble record(long nanos, long rows) {
        if (!samples.isEmpty() && rows < samples.getLast().rows()) {
            samples.clear(); // The copy has begun again.
        }
        samples.removeIf(sample -> nanos - sample.nanos() > WINDOW.toNanos());
        samples.addLast(new Sample(nanos, rows));
        Sample first = samples.getFirst();
        long span = nanos - first.nanos();
        return span < SHORTEST_SPAN.toNanos()
                ? OptionalDouble.empty()
                : OptionalDouble.of((rows - first.rows()) * 1e9 / span);
    }
}
