package org.shardscope.app.connections;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import javafx.util.Subscription;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Worker;
import org.shardscope.client.topology.Topology;

/**
 * A connection's topology, polled for all its readers until the client closes. That of a plain server is empty, and its
 * reads tell only whether the server answers. Thread-safe, and needs no window.
 */
public final class LiveTopology {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(14);

    /** A slow read is repeated less often, so that watching a large cluster does not load its vtctld. */
    private static final int PAUSE_PER_READ = 8;

    /**
     * What the newest read found.
     *
     * @param topology the last that could be read
     * @param failure why the newest read failed, as a sentence
     */
    public record Snapshot(Topology topology, Optional<String> failure) {}

    private final ClusterClient client;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final AtomicBoolean asked = new AtomicBoolean();
    private final Worker poller;

    /** One read at a time, so that an older one never replaces a newer. */
    private final Lock reading = new ReentrantLock();

    private volatile Snapshot snapshot;
    private Deadline rest = Deadline.after(Duration.ZERO);

    /** Polling rests meanwhile, since trying on could get the account locked. */
    private volatile boolean loginRefused;

    LiveTopology(ClusterClient client, Topology first) {
        this.client = client;
        snapshot = new Snapshot(first, Optional.empty());
        poller = Worker.delayed("topology", SHORTEST_PAUSE, this::poll);
    }

    /** The last that could be read. Does not block. */
    public Topology current() {
        return snapshot.topology();
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    /** Reads it now, for work that must not act on an old one, and tells the listeners. Blocks. */
    public Topology read() throws ClusterException {
        reading.lock();
        try {
            if (!client.capabilities().sharded()) {
                client.identify();
            }
            Topology topology = client.topology();
            loginRefused = false;
            publish(new Snapshot(topology, Optional.empty()));
            return topology;
        } catch (ClusterException | RuntimeException e) {
            if (!Thread.currentThread().isInterrupted() && !client.isClosed()) {
                loginRefused = ConnectFailure.isRefusedLogin(e);
                publish(new Snapshot(current(), Optional.of(Words.reason(e))));
            }
            throw e;
        } finally {
            reading.unlock();
        }
    }

    /** Has it read at once in the background, as after an action. */
    public void refresh() {
        asked.set(true);
        poller.wake();
    }

    /** Calls the listener on this thread now, and through the executor after each change until it is unsubscribed. */
    public Subscription subscribe(Executor executor, Consumer<Snapshot> listener) {
        Runnable notice = new Runnable() {
            @Override
            public void run() {
                executor.execute(() -> {
                    if (listeners.contains(this)) {
                        listener.accept(snapshot);
                    }
                });
            }
        };
        listeners.add(notice);
        listener.accept(snapshot);
        return () -> listeners.remove(notice);
    }

    private void publish(Snapshot next) {
        if (!next.equals(snapshot)) {
            snapshot = next;
            listeners.forEach(Runnable::run);
        }
    }

    private void poll() {
        if (client.isClosed()) {
            poller.stop();
        } else if (asked.getAndSet(false) || (!loginRefused && rest.hasPassed())) {
            Stopwatch took = Stopwatch.createStarted();
            try {
                var _ = read();
            } catch (ClusterException _) {
                // The snapshot has it.
            }
            rest = Deadline.after(
                    client.capabilities().sharded()
                            ? Comparators.min(took.elapsed().multipliedBy(PAUSE_PER_READ), LONGEST_PAUSE)
                            : LONGEST_PAUSE);
        }
    }
}
