package org.shardscope.engine.tablet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Starts and stops several things at once. */
public final class Parallel {
    /** Something that runs until it is closed. */
    public interface Service extends AutoCloseable {
        @Override
        void close();
    }

    private Parallel() {}

    /**
     * Returns the services in the order of their inputs. If one fails to start, or this thread is interrupted, none is
     * left running.
     */
    public static <I, S extends Service> List<S> start(Collection<I> inputs, Function<I, S> starter) {
        List<CompletableFuture<S>> starts = new ArrayList<>();
        // Closing the executor passes an interrupt on to the tasks, and still waits for them.
        try (ExecutorService executor = Executors.newThreadPerTaskExecutor(
                Thread.ofPlatform().name("start").factory())) {
            inputs.forEach(input -> starts.add(CompletableFuture.supplyAsync(() -> starter.apply(input), executor)));
        }
        List<S> started = new ArrayList<>();
        Throwable failure = null;
        for (Future<S> start : starts) {
            if (start.state() == Future.State.SUCCESS) {
                started.add(start.resultNow());
            } else if (failure == null) {
                failure = start.exceptionNow();
            }
        }
        if (failure != null) {
            close(started);
            throw failure instanceof ClusterException known
                    ? known
                    : new ClusterException("The start failed: " + failure, failure);
        }
        return started;
    }

    public static void close(Collection<? extends Service> services) {
        CompletableFuture.allOf(services.stream()
                        .map(service -> CompletableFuture.runAsync(
                                service::close, Thread.ofPlatform().name("stop")::start))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
