package org.shardscope.engine.control.workflow.copy;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Does one thing to several shards or flows at the same time. */
public final class Together {
    private Together() {}

    /** Returns when all have ended, and then throws the first failure, if any. */
    public static <T> void each(Collection<T> items, Consumer<T> work) {
        List<Future<?>> runs = new ArrayList<>();
        try (ExecutorService executor = Executors.newThreadPerTaskExecutor(
                Thread.ofPlatform().daemon().name("workflow").factory())) {
            items.forEach(item -> runs.add(executor.submit(() -> work.accept(item))));
        }
        for (Future<?> run : runs) {
            if (run.state() == Future.State.FAILED) {
                Throwables.throwIfUnchecked(run.exceptionNow());
            }
        }
    }
}
