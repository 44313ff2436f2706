package org.shardscope.app.ui;

import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** Background work of which only the newest request matters. Call it from the JavaFX thread. */
public final class LatestTask {
    private final Tasks tasks;
    private long newest;

    LatestTask(Tasks tasks) {
        this.tasks = tasks;
    }

    /** As {@link Tasks#run}, but neither callback runs once a later request or {@link #cancel} has superseded this one. */
    public <T> void run(Callable<T> work, Consumer<T> onSuccess, Consumer<Exception> onFailure) {
        long request = ++newest;
        tasks.run(
                work,
                result -> {
                    if (request == newest) {
                        onSuccess.accept(result);
                    }
                },
                failure -> {
                    if (request == newest) {
                        onFailure.accept(failure);
                    }
                });
    }

    /** Drops the result of the work under way. */
    public void cancel() {
        newest++;
    }
}
