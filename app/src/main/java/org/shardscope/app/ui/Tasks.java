package org.shardscope.app.ui;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Where slow work runs, and how its results return to the JavaFX thread. View-models take one, so tests need no window. */
public record Tasks(Executor background, Executor foreground) {
    /** Runs everything at once on the calling thread. */
    public static Tasks inline() {
        return new Tasks(Runnable::run, Runnable::run);
    }

    /** Runs {@code work} in the background, then one of the callbacks in the foreground. */
    public <T> void run(Callable<T> work, Consumer<T> onSuccess, Consumer<Exception> onFailure) {
        background.execute(() -> {
            T result;
            try {
                result = work.call();
            } catch (Exception e) {
                foreground.execute(() -> onFailure.accept(e));
                return;
            } catch (Error e) {
                // Running out of memory, say. Without an answer the screen would wait for ever.
                foreground.execute(() -> onFailure.accept(new ExecutionException(e)));
                throw e;
            }
            foreground.execute(() -> onSuccess.accept(result));
        });
    }

    public BackgroundTask newTask() {
        return new BackgroundTask(this);
    }
}
