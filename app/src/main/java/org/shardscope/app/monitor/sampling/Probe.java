package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import org.shardscope.app.monitor.series.Interval;

/** One way to measure a connection. */
interface Probe extends AutoCloseable {
    /** The rounds are finished one at a time, in the order in which they were started. */
    interface Round {
        Sample finish() throws InterruptedException, ExecutionException;
    }

    Duration period();

    /** Sends a round of requests and returns at once. */
    Round start(Interval time, ExecutorService pollers);

    @Override
    default void close() {}
}
