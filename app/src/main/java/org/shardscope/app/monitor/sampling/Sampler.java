package org.shardscope.app.monitor.sampling;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.client.support.Worker;

/** Polls a connection once a period until closed. A slow tablet delays samples, but neither drops nor shifts them. */
public final class Sampler implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Sampler.class.getName());

    /** A round may start this late, or a period late, before the time in between counts as not watched. */
    private static final long TOLERATED_DELAY_MILLIS = 750;

    private final ExecutorService pollers = Executors.newVirtualThreadPerTaskExecutor();
    private final ExecutorService inOrder = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("sampler").daemon().factory());
    private final Probe probe;
    private final Consumer<Sample> listener;
    private final Worker clock;
    private long due = System.nanoTime();
    private long last;

    private Sampler(Probe probe, Consumer<Sample> listener) {
        this.probe = probe;
        this.listener = listener;
        clock = Worker.looping("sampler-clock", probe.period(), this::startRound);
    }

    /** The listener is called on a background thread, with one sample at a time and in order. */
    public static Sampler start(ClusterConnection connection, Consumer<Sample> listener) {
        Probe probe =
                switch (Coverage.of(connection)) {
                    case TABLETS -> new TabletProbe(connection);
                    case GATEWAY -> new GatewayProbe(connection);
                    case SERVER -> new ServerProbe(connection.client());
                };
        return new Sampler(probe, listener);
    }

    private Duration startRound() {
        Interval time =
                interval(last, System.currentTimeMillis(), probe.period().toMillis());
        last = time.end();
        Probe.Round round = probe.start(time, pollers);
        inOrder.execute(() -> finish(round));
        // Starting a round can change the period.
        long period = probe.period().toNanos();
        // After a pause the next round is not hurried, which would make a burst.
        due = Math.max(due + period, System.nanoTime() + period / 2);
        return Duration.ofNanos(due - System.nanoTime());
    }

    /** A sample stands for the time since the last, unless the machine slept or its clock was set in between. */
    static Interval interval(long last, long now, long period) {
        boolean watched = now > last && now - last <= period + Math.max(period, TOLERATED_DELAY_MILLIS);
        return new Interval(watched ? last : now - period, now);
    }

    private void finish(Probe.Round round) {
        try {
            listener.accept(round.finish());
        } catch (InterruptedException | ExecutionException | RuntimeException e) {
            LOG.log(inOrder.isShutdown() ? Level.DEBUG : Level.WARNING, "A round of polls was abandoned", e);
        }
    }

    @Override
    public void close() {
        clock.close();
        inOrder.shutdownNow();
        pollers.shutdownNow();
        probe.close();
    }
}
