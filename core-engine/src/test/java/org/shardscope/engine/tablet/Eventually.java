package org.shardscope.engine.tablet;

import java.time.Duration;
import org.shardscope.engine.value.SqlError;

/** Repeats assertions about servers that change by themselves. The limit is generous, since machines are shared. */
public final class Eventually {
    private static final Duration LIMIT = Duration.ofSeconds(90);

    public interface Assertions {
        void run() throws Exception;
    }

    private Eventually() {}

    public static void eventually(Assertions assertions) throws Exception {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (true) {
            try {
                assertions.run();
                return;
            } catch (AssertionError | SqlError e) {
                if (System.nanoTime() - deadline > 0) {
                    throw e;
                }
            }
            Thread.sleep(25);
        }
    }
}
