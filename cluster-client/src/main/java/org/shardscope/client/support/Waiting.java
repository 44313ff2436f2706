package org.shardscope.client.support;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Waits on the monotonic clock. An interrupt ends each at once, and stays set. */
public final class Waiting {
    private static final long SHORTEST_PAUSE = Duration.ofMillis(1).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofMillis(20).toNanos();

    private Waiting() {}

    /** Polls for what another process brings about. False if the limit passed or the thread was interrupted first. */
    public static boolean until(Duration limit, BooleanSupplier condition) {
        Deadline deadline = Deadline.after(limit);
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            long pause = Math.clamp((System.nanoTime() - start) / 10, SHORTEST_PAUSE, LONGEST_PAUSE);
            if (!deadline.pause(Duration.ofNanos(pause))) {
                return false;
            }
        }
        return true;
    }

    /** Waits for work in this process. Returns whether it has ended, well or badly. */
    public static boolean untilDone(Duration limit, Future<?> work) {
        try {
            work.get(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException | CancellationException e) {
            // The future itself tells the caller.
        }
        return work.isDone();
    }

    /** False if the thread was interrupted. */
    public static boolean pause(Duration time) {
        try {
            Thread.sleep(time);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
