package org.shardscope.client.tablet;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * How many statements ran since a process started, and how long they took together.
 *
 * @param slow those that took over {@link #SLOW_MILLIS}
 */
public record Timing(long count, long nanos, long slow) {
    public static final Timing NONE = new Timing(0, 0, 0);
    public static final int SLOW_MILLIS = 100;

    /** A bucket is named by its upper bound in nanoseconds. */
    private static final List<String> SLOW_BUCKETS =
            List.of("500000000", "1000000000", "5000000000", "10000000000", "inf");

    static Timing parse(JsonNode histogram) {
        return new Timing(
                histogram.path("Count").asLong(),
                histogram.path("Time").asLong(),
                SLOW_BUCKETS.stream()
                        .mapToLong(bucket -> histogram.path(bucket).asLong())
                        .sum());
    }

    public Timing plus(Timing other) {
        return new Timing(count + other.count, nanos + other.nanos, slow + other.slow);
    }
}
