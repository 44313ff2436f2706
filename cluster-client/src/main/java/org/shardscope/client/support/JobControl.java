package org.shardscope.client.support;

import java.time.Duration;

/**
 * Pauses, resumes and cancels a long job, from any thread. The job asks {@link #proceed} between its steps, so no step
 * is cut in two. An interrupt of a thread that asks counts as a cancel for that thread, and stays set.
 */
public final class JobControl {
    private static final Duration ONE_WAIT = Duration.ofHours(1);

    private final Signal changed = new Signal();
    private volatile boolean paused;
    private volatile boolean cancelled;

    public void pause() {
        paused = true;
    }

    public void resume() {
        paused = false;
        changed.raise();
    }

    /** For good, also while paused. */
    public void cancel() {
        cancelled = true;
        changed.raise();
    }

    public boolean isPaused() {
        return paused && !cancelled;
    }

    public boolean isCancelled() {
        return cancelled || Thread.currentThread().isInterrupted();
    }

    /** Waits while the job is paused. False once it is cancelled. */
    public boolean proceed() {
        while (paused && !isCancelled()) {
            var _ = changed.until(ONE_WAIT, () -> !paused || cancelled);
        }
        return !isCancelled();
    }

    /** Sleeps, unless a cancel cuts that short, and then does as {@link #proceed}. */
    public boolean proceedAfter(Duration time) {
        var _ = changed.until(time, () -> cancelled);
        return proceed();
    }
}
