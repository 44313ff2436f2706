package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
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
        ErrorCode.READ_ONLY_SERVER,
        ErrorCode.INTERRUPTED,
        ErrorCode.READ_ONLY_MODE,
        ErrorCode.LOCK_NOT_FREE
    };

    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

    private Faults() {}

    public static boolean passes(RuntimeException failure) {
        return failure instanceof SqlError error && error.is(PASSING);
    }

    /** A failure after which the same work may well succeed. */
    public static SqlError passing(String message) {
        return new SqlError(ErrorCode.LOCK_WAIT_TIMEOUT, message);
    }

    /** Repeats the work after each failure that passes, until the time is up. */
    public static <T> T retrying(Duration limit, Supplier<T> work) {
        Instant deadline = Instant.now().plus(limit);
        while (true) {
            try {
                return work.get();
            } catch (SqlError e) {
                if (!passes(e) || Instant.now().isAfter(deadline)) {
                    throw e;
                }
                pause(RETRY_PAUSE);
            }
        }
    }

    public static String describe(RuntimeException failure) {
        return requireNonNullElse(failure.getMessage(), failure.toString());
    }

    public static void pause(Duration time) {
        LockSupport.parkNanos(time.toNanos());
    }
}
