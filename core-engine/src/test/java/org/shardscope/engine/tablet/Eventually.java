package org.shardscope.engine.tablet;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;
import org.shardscope.engine.value.SqlError;

/** Repeats assertions about servers that change by themselves. The limit is generous, since machines are shared. */
public final class Eventually {
    private static final Duration LIMIT = Duration.ofSeconds(90);

    private Eventually() {}

    /** An SQL error counts as an assertion that does not hold yet. */
    public static void eventually(ThrowingRunnable assertions) {
        await().pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .atMost(LIMIT)
                .untilAsserted(() -> {
                    try {
                        assertions.run();
                    } catch (SqlError e) {
                        throw new AssertionError(e.toString(), e);
                    }
                });
    }
}
