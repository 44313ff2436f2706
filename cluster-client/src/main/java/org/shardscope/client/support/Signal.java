package org.shardscope.client.support;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Lets threads wait for a condition that others in this process bring about. Whoever may have made it true raises the
 * signal. The condition runs under no lock, so a signal may be raised under any.
 */
public final class Signal {
    private final AtomicLong raised = new AtomicLong();

    public synchronized void raise() {
        raised.incrementAndGet();
        notifyAll();
    }

    /** False if the limit passed or the thread was interrupted first. An interrupt stays set. */
    public boolean until(Duration limit, BooleanSupplier condition) {
        Deadline deadline = Deadline.after(limit);
        for (long seen = raised.get(); !condition.getAsBoolean(); seen = raised.get()) {
            if (!awaitNext(seen, deadline)) {
                return false;
            }
        }
        return true;
    }

    private synchronized boolean awaitNext(long seen, Deadline deadline) {
        try {
            while (raised.get() == seen && !deadline.hasPassed()) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline.left().toNanos());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !deadline.hasPassed() && !Thread.currentThread().isInterrupted();
    }
}
