package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.function.Supplier;
import org.shardscope.client.support.Deadline;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Tells the failures that pass by themselves from those that need a person. */
public final class Faults {

    /** A server that is gone, read-only or stopping; a wait that timed out or was killed; a deadlock. */
    private static final ErrorCode[] PASSING = {
        ErrorCode.SERVER_UNREACHABLE,
        ErrorCode.CONNECTION_LOST,
        ErrorCode.TOO_MANY_CONNECTIONS,
        ErrorCode.SHUTTING_DOWN,
        ErrorCode.COMMIT_FAILED,
        ErrorCode.LOCK_WAIT_TIMEOUT,
        ErrorCode.DEADLOCK,
        ErrorCode.CHANGED_SINCE_SNAPSHOT,
        ErrorCode.READ_ONLY_SERVER,
        ErrorCode.INTERRUPTED,
        ErrorCode.READ_ONLY_MODE,
        ErrorCode.LOCK_NOT_FREE
    };

    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

    private Faults() {}

    public static boolean passes(Throwable failure) {
        return failure instanceof SqlError error && error.is(PASSING);
    }

    /** A failure after which the same work may well succeed. */
    public static SqlError passing(String message) {
        return new SqlError(ErrorCode.LOCK_WAIT_TIMEOUT, message);
    }

    /** Repeats the work after each failure that passes, until the time is up. */
    public static <T> T retrying(Duration limit, Supplier<T> work) {
        Deadline deadline = Deadline.after(limit);
        while (true) {
            try {
                return work.get();
            } catch (SqlError e) {
                if (!passes(e) || !deadline.pause(RETRY_PAUSE)) {
                    throw e;
                }
            }
        }
    }

    public static String describe(Throwable failure) {
        return failure instanceof Error
                ? failure.toString()
                : requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
