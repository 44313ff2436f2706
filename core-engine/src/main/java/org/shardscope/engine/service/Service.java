package org.shardscope.engine.service;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.shardscope.client.support.FanOut;

/** Something that runs until it is closed. */
public interface Service extends AutoCloseable {
    @Override
    void close();

    /**
     * Starts several at once, and returns them in the order of their inputs. If one fails to start, or this thread is
     * interrupted, none is left running.
     */
    static <I, S extends Service> List<S> startAll(Collection<I> inputs, Function<I, S> starter) {
        FanOut<I, S> starts = FanOut.perform(inputs, starter);
        if (starts.failures().isEmpty()) {
            return List.copyOf(starts.answers().values());
        }
        closeAll(starts.answers().values());
        Throwable failure = starts.failures().values().iterator().next();
        throw failure instanceof EngineException known
                ? known
                : new EngineException("The start failed: " + failure, failure);
    }

    /** Closes several at once. An interrupt does not reach them, since it would cut a clean shutdown short. */
    static void closeAll(Collection<? extends Service> services) {
        CompletableFuture.runAsync(
                        () -> FanOut.each(services, Service::close),
                        Thread.ofPlatform().name("stop")::start)
                .join();
    }
}
