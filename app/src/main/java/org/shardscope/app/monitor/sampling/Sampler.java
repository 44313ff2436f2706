package org.shardscope.app.monitor.sampling;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.Topology;

/** Polls every tablet once a period until closed. A slow tablet delays samples, but neither drops nor shifts them. */
public final class Sampler implements AutoCloseable {
    public static final Duration PERIOD = Duration.ofMillis(250);

    private static final System.Logger LOG = System.getLogger(Sampler.class.getName());
    private static final Duration TOPOLOGY_PERIOD = Duration.ofSeconds(10);

    private final ScheduledExecutorService clock = Executors.newScheduledThreadPool(
            2, Thread.ofPlatform().name("sampler-clock").daemon().factory());
    private final ExecutorService pollers = Executors.newVirtualThreadPerTaskExecutor();
    private final ExecutorService inOrder =
            Executors.newSingleThreadExecutor(Thread.ofVirtual().factory());
    private final SampleBuilder builder = new SampleBuilder();
    private final TimeAxis axis = new TimeAxis();
    private final ClusterClient client;
    private final Consumer<Sample> listener;
    private volatile Topology topology;

    private Sampler(ClusterClient client, Topology topology, Consumer<Sample> listener) {
        this.client = client;
        this.topology = topology;
        this.listener = listener;
    }

    /** The listener is called on a background thread, with one sample at a time and in order. */
    public static Sampler start(ClusterClient client, Topology topology, Consumer<Sample> listener) {
        Sampler sampler = new Sampler(client, topology, listener);
        // A fixed rate would make up for a pause with a burst of rounds.
        var _ = sampler.clock.scheduleWithFixedDelay(sampler::startRound, 0, PERIOD.toMillis(), TimeUnit.MILLISECONDS);
        var _ = sampler.clock.scheduleWithFixedDelay(
                sampler::refreshTopology,
                TOPOLOGY_PERIOD.toMillis(),
                TOPOLOGY_PERIOD.toMillis(),
                TimeUnit.MILLISECONDS);
        return sampler;
    }

    private void startRound() {
        Instant time = Instant.now();
        double seconds = axis.advance(time, System.nanoTime());
        Topology polled = topology;
        Map<String, Future<Poll>> pending = new HashMap<>();
        for (Tablet tablet : polled.tablets()) {
            pending.put(tablet.alias(), pollers.submit(() -> Poll.of(client.tablets(), tablet)));
        }
        inOrder.execute(() -> {
            try {
                Map<String, Poll> polls = new HashMap<>();
                for (Map.Entry<String, Future<Poll>> entry : pending.entrySet()) {
                    polls.put(entry.getKey(), entry.getValue().get());
                }
                listener.accept(new Sample(time, seconds, builder.next(polled, polls)));
            } catch (InterruptedException | ExecutionException e) {
                LOG.log(Level.DEBUG, "A round of polls was abandoned", e);
            }
        });
    }

    private void refreshTopology() {
        try {
            topology = client.topology();
        } catch (ClusterException e) {
            LOG.log(Level.DEBUG, "Polling the tablets that were last known", e);
        }
    }

    @Override
    public void close() {
        clock.shutdownNow();
        inOrder.shutdownNow();
        pollers.shutdownNow();
    }
}
