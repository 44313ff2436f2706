package org.shardscope.engine.control.workflow.copy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A flow at one moment.
 *
 * @param progress null until the copy has a starting point
 * @param throttledAt when the throttler last held the flow back
 */
public record FlowStatus(
        State state,
        String message,
        @Nullable Progress progress,
        @Nullable Instant throttledAt) {
    /** Vitess's states of a stream. */
    public enum State {
        STOPPED,
        COPYING,
        RUNNING,
        ERROR
    }

    public List<Progress.Cursor> cursors() {
        return progress == null ? List.of() : progress.cursors();
    }

    public long rowsCopied() {
        return cursors().stream().mapToLong(Progress.Cursor::copied).sum();
    }

    public long rowsExpected() {
        return cursors().stream().mapToLong(Progress.Cursor::expected).sum();
    }

    public boolean isCloseBehind(Duration maxLag) {
        return state == State.RUNNING
                && lag().filter(lag -> lag.compareTo(maxLag) <= 0).isPresent();
    }

    public Optional<Instant> appliedUpTo() {
        return Optional.ofNullable(progress).map(known -> Instant.ofEpochMilli(known.appliedUpTo()));
    }

    public Optional<Duration> lag() {
        return appliedUpTo().map(moment -> Duration.between(moment, Instant.now()));
    }
}
