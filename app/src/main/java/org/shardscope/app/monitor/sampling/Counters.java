package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.client.TabletClient;

/** Follows one process's counters from poll to poll. */
final class Counters {
    private static final long TIMEOUT = TabletClient.TIMEOUT.toNanos();

    /** Enough for the polls that can be under way at once. */
    private static final int KEPT_READINGS = 10;

    private record Reading(long nanos, Map<Measure, Long> counts) {
        boolean before(Reading later) {
            return nanos <= later.nanos
                    && counts.entrySet().stream()
                            .allMatch(count -> count.getValue() <= later.counts.getOrDefault(count.getKey(), 0L));
        }
    }

    private final Deque<Reading> newestFirst = new ArrayDeque<>();

    /** A poll failed. The rate over the gap would be an average that may never have been. */
    Optional<Rates> missed() {
        newestFirst.clear();
        return Optional.empty();
    }

    /**
     * Takes the next poll, and returns the rates since the one before.
     *
     * @param nanos the process's own clock if it has one, which leaves out the time that its answer spent on the way
     */
    Optional<Rates> advance(long nanos, Map<Measure, Long> counts, Duration period) {
        Reading now = new Reading(nanos, counts);
        newestFirst.removeIf(overtaken -> overtaken.nanos() > nanos && overtaken.nanos() - nanos < TIMEOUT);
        Reading last = newestFirst.peekFirst();
        if (last != null && (!last.before(now) || nanos - last.nanos() > 2 * period.toNanos() + TIMEOUT)) {
            newestFirst.clear(); // The process has restarted, or this machine has slept.
        }
        // Two polls can be answered almost together. One query in a millisecond is not 1,000 a second.
        Optional<Rates> rates = newestFirst.stream()
                .filter(before -> nanos - before.nanos() >= period.toNanos() / 2)
                .findFirst()
                .map(before -> rates(before, now));
        newestFirst.addFirst(now);
        if (newestFirst.size() > KEPT_READINGS) {
            newestFirst.removeLast();
        }
        return rates;
    }

    private static Rates rates(Reading before, Reading now) {
        Map<Measure, Double> rates = new HashMap<>();
        now.counts()
                .forEach((measure, count) -> rates.put(
                        measure,
                        (count - before.counts().getOrDefault(measure, 0L)) * 1e9 / (now.nanos() - before.nanos())));
        return new Rates(rates);
    }
}
