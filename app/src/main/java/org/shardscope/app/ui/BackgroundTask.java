package org.shardscope.app.ui;

import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Slow work of which only the newest run matters. Cancelling, or running again, interrupts the run under way, and
 * nothing more is heard of it. Call it in the foreground, where all its callbacks run.
 */
public final class BackgroundTask {
    /** Work that reports its progress as values of {@code P}. */
    public interface Work<P, T> {
        T run(Reporter<P> progress) throws Exception;
    }

    /** The work's way to its task, from any thread. */
    public interface Reporter<P> extends Consumer<P> {
        /** Sets how to stop what an interrupt does not, such as a query. It runs in the background. */
        void onCancel(Runnable stop);
    }

    private final Tasks tasks;
    private final ReadOnlyBooleanWrapper running = new ReadOnlyBooleanWrapper();
    private @Nullable Run<?> current;

    BackgroundTask(Tasks tasks) {
        this.tasks = tasks;
    }

    public ReadOnlyBooleanProperty runningProperty() {
        return running.getReadOnlyProperty();
    }

    public <T> void run(Callable<T> work, Consumer<T> onSuccess, Consumer<Exception> onFailure) {
        run(_ -> work.call(), _ -> {}, onSuccess, onFailure);
    }

    public <P, T> void run(
            Work<P, T> work, Consumer<P> onProgress, Consumer<T> onSuccess, Consumer<Exception> onFailure) {
        abandon();
        Run<P> run = new Run<>(onProgress);
        current = run;
        running.set(true);
        new Tasks(tasks.background(), run::end).run(() -> run.call(work), onSuccess, onFailure);
    }

    public void cancel() {
        abandon();
        running.set(false);
    }

    private void abandon() {
        if (current != null) {
            current.cancel();
            current = null;
        }
    }

    private final class Run<P> implements Reporter<P> {
        private final Consumer<P> onProgress;
        private @Nullable Thread thread;
        private @Nullable Runnable stop;
        private boolean cancelled;

        Run(Consumer<P> onProgress) {
            this.onProgress = onProgress;
        }

        <T> T call(Work<P, T> work) throws Exception {
            enter();
            try {
                return work.run(this);
            } finally {
                leave();
            }
        }

        private synchronized void enter() throws InterruptedException {
            if (cancelled) {
                throw new InterruptedException();
            }
            thread = Thread.currentThread();
        }

        /** The interrupt must not reach what the thread does next. */
        private synchronized void leave() {
            thread = null;
            stop = null;
            if (cancelled) {
                var _ = Thread.interrupted();
            }
        }

        synchronized void cancel() {
            cancelled = true;
            if (thread != null) {
                thread.interrupt();
            }
            if (stop != null) {
                tasks.background().execute(stop);
            }
        }

        @Override
        public synchronized void onCancel(Runnable newStop) {
            stop = newStop;
            if (cancelled) {
                tasks.background().execute(newStop);
            }
        }

        @Override
        public void accept(P progress) {
            ifCurrent(() -> onProgress.accept(progress));
        }

        void end(Runnable callback) {
            ifCurrent(() -> {
                current = null;
                running.set(false);
                callback.run();
            });
        }

        private void ifCurrent(Runnable callback) {
            tasks.foreground().execute(() -> {
                if (equals(current)) {
                    callback.run();
                }
            });
        }
    }
}
