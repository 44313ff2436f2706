package org.shardscope.app.incidents.history;

import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.app.monitor.history.History;

/** How fine a stored bucket of time is. Each grain is summed from the one before, and keeps to its own age and size. */
enum Grain {
    SECOND(Duration.ofSeconds(1), Duration.ofHours(3), 50, 50, 1000),
    TEN_SECONDS(Duration.ofSeconds(10), Duration.ofDays(2), 100, 50, 4000),
    MINUTE(Duration.ofMinutes(1), History.KEPT, 150, 50, 4000),
    TEN_MINUTES(Duration.ofMinutes(10), History.KEPT, 350, 30, 5000),
    HOUR(Duration.ofHours(1), History.KEPT, 120, 50, 12_000);

    /** In milliseconds, and what a row stores to name its grain. */
    final long step;

    final long keptMillis;
    final long bucketBytes;
    final long momentBytes;
    /** How many pairs of a statement and a server are kept apart. The rest are kept by statement, and by server. */
    final int mostPairs;

    Grain(Duration step, Duration kept, int bucketMegabytes, int momentMegabytes, int mostPairs) {
        this.step = step.toMillis();
        keptMillis = kept.toMillis();
        bucketBytes = bucketMegabytes * 1_000_000L;
        momentBytes = momentMegabytes * 1_000_000L;
        this.mostPairs = mostPairs;
    }

    long startOf(long time) {
        return Math.floorDiv(time, step) * step;
    }

    Optional<Grain> finer() {
        return Stream.of(values()).filter(other -> other.step < step).reduce((_, later) -> later);
    }

    Optional<Grain> coarser() {
        return Stream.of(values()).filter(other -> other.step > step).findFirst();
    }
}
