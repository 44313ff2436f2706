package org.shardscope.engine.control.workflow.copy;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** Tells the failures that pass by themselves from those that need a person. */
public final class Faults {
    static final int DUPLICATE = 1062;
    static final int NO_SUCH_TABLE = 1146;

    /** A server that is gone, read-only or stopping; a wait that timed out or was killed; a deadlock. */
    private static final Set<Integer> PASSING = Set.of(
            ServerConnection.UNREACHABLE, ServerConnection.LOST, 1040, 1053, 1180, 1205, 1213, 1290, 1317, 1836, 3572);

    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

    private Faults() {}

    public static boolean passes(RuntimeException failure) {
        return failure instanceof SqlError error && PASSING.contains(error.code());
    }

    /** A failure after which the same work may well succeed. */
    public static SqlError passing(String message) {
        return new SqlError(1205, "HY000", message);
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
