package org.shardscope.app.monitor.backfill;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalDouble;

/** Counts the rows that the replicas may have yet to apply: all those written since the moment that they have reached. */
final class Backlog {
    private record Mark(double seconds, long written) {}

    private final Deque<Mark> marks = new ArrayDeque<>();
    private long applied;

    /** Notes the total written by now, and returns the backlog. Without a measured lag, nothing more counts as applied. */
    long update(double seconds, long written, OptionalDouble lag) {
        marks.addLast(new Mark(seconds, written));
        while (lag.isPresent() && !marks.isEmpty() && marks.getFirst().seconds() <= seconds - lag.getAsDouble()) {
            applied = marks.removeFirst().written();
        }
        return written - applied;
    }
}
