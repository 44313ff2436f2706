package org.shardscope.app.operations.workflow;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalDouble;

/** Works out a copy's speed from its count of rows. Vitess updates that every 30 s, so only its changes are timed. */
final class CopyMeter {
    private static final Duration WINDOW = Duration.ofSeconds(100);

    private record Change(long nanos, long rows) {}

    private final Deque<Change> changes = new ArrayDeque<>();
    private long lastRows = -1;

    /** Takes a reading, and gives the rows a second. Empty until the count has risen twice within the window. */
    OptionalDouble record(long nanos, long rows) {
        if (rows < lastRows) {
            changes.clear(); // The copy has begun again.
        } else if (lastRows >= 0 && rows > lastRows) {
            changes.addLast(new Change(nanos, rows));
        }
        lastRows = rows;
        changes.removeIf(change -> nanos - change.nanos() > WINDOW.toNanos());
        if (changes.size() < 2) {
            return OptionalDouble.empty();
        }
        Change first = changes.getFirst();
        Change last = changes.getLast();
        return OptionalDouble.of((last.rows() - first.rows()) * 1e9 / (last.nanos() - first.nanos()));
    }
}
