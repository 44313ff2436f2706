package org.shardscope.client.support;

import com.google.common.util.concurrent.Uninterruptibles;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Background work on a daemon thread of its own. No failure ends it unnoticed, not even an OutOfMemoryError. */
public final class Worker implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Worker.class.getName());

    @FunctionalInterface
    public interface Task {
        void run() throws Exception;
    }

    /** One round of work, which returns the pause before the next. */
    @FunctionalInterface
    public interface Round {
        Duration run() throws Exception;
    }

    private final Thread thread;
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile boolean stopped;
    private @Nullable String lastFailure;

    private Worker(String name, Consumer<Worker> body) {
        thread = Thread.ofPlatform().daemon().name(name).unstarted(() -> body.accept(this));
    }

    private static Worker start(String name, Consumer<Worker> body) {
        Worker worker = new Worker(name, body);
        worker.thread.start();
        return worker;
    }

    /** Runs the task once, and gives whatever it throws to {@code onFailure}. An Error is also logged. */
    public static Worker once(String name, Task task, Consumer<Throwable> onFailure) {
        return start(name, worker -> {
            try {
                task.run();
            } catch (Throwable failure) {
                if (failure instanceof Error) {
                    worker.log(failure);
                }
                onFailure.accept(failure);
            }
        });
    }

    /** Runs the task now and after every pause, whatever it throws, until it is stopped. */
    public static Worker repeating(String name, Duration pause, Task task) {
        return looping(name, pause, () -> {
            task.run();
            return pause;
        });
    }

    /** As {@link #repeating}, but it begins with a pause. */
    public static Worker delayed(String name, Duration pause, Task task) {
        return start(
                name,
                worker -> worker.loop(pause, pause, () -> {
                    task.run();
                    return pause;
                }));
    }

    /** As {@link #repeating}, for work that sets its own pace. */
    public static Worker looping(String name, Duration pauseAfterFailure, Round round) {
        return start(name, worker -> worker.loop(Duration.ZERO, pauseAfterFailure, round));
    }

    private void loop(Duration firstPause, Duration pauseAfterFailure, Round round) {
        Duration pause = firstPause;
        while (!stopped) {
            try {
                var _ = wakeUps.tryAcquire(pause.toNanos(), TimeUnit.NANOSECONDS);
                wakeUps.drainPermits();
                if (!stopped) {
                    pause = round.run();
                    lastFailure = null;
                }
            } catch (Throwable failure) {
                pause = pauseAfterFailure;
                if (!stopped) {
                    log(failure);
                }
            }
        }
    }

    /** A failure that repeats is logged once. */
    private void log(Throwable failure) {
        try {
            String text = failure.toString();
            if (!text.equals(lastFailure)) {
                if (failure instanceof Error) {
                    LOG.log(Level.ERROR, thread.getName() + " failed", failure);
                } else {
                    LOG.log(Level.WARNING, thread.getName() + " failed: " + text);
                }
                lastFailure = text;
            }
        } catch (Throwable noMemory) {
            // The work goes on, and its next failure is logged.
        }
    }

    /** Cuts the current or next pause short. */
    public void wake() {
        wakeUps.release();
    }

    /** Starts no further round, and leaves the current one undisturbed. */
    public void stop() {
        stopped = true;
        wake();
    }

    /** Stops and interrupts the work, which may still be running when this returns. */
    @Override
    public void close() {
        stop();
        thread.interrupt();
    }

    public boolean isAlive() {
        return thread.isAlive();
    }

    /** Returns once the thread has ended, even if the caller is interrupted. */
    public void join() {
        Uninterruptibles.joinUninterruptibly(thread);
    }
}
