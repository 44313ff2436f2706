package org.shardscope.engine.tablet;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Objects;

/** Repeats a task on a thread of its own, so that a server which hangs holds up nothing else. */
public final class Periodic implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Periodic.class.getName());

    private final Thread thread;

    public Periodic(String name, Duration pause, Runnable task) {
        thread = Thread.ofPlatform().daemon().name(name).start(() -> repeat(name, pause, task));
    }

    private static void repeat(String name, Duration pause, Runnable task) {
        String lastFailure = null;
        try {
            while (true) {
                try {
                    task.run();
                    lastFailure = null;
                } catch (RuntimeException e) {
                    if (!Thread.currentThread().isInterrupted() && !Objects.equals(e.toString(), lastFailure)) {
                        LOG.log(Level.WARNING, name + " failed: " + e);
                    }
                    lastFailure = e.toString();
                }
                Thread.sleep(pause);
            }
        } catch (InterruptedException closed) {
            // The thread ends here.
        }
    }

    /** A run that is under way may still finish. */
    @Override
    public void close() {
        thread.interrupt();
    }
}
