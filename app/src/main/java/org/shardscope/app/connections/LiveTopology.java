package org.shardscope.app.connections;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import javafx.util.Subscription;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.support.ClusterException;
import org.shardscope.client.topology.Topology;

/**
 * A connection's topology, polled for all its readers until the client closes. That of a plain server is empty, and its
 * reads tell only whether the server answers. Thread-safe, and needs no window.
 */
public final class LiveTopology {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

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
    private final Semaphore wakeUp = new Semaphore(0);

    /** One read at a time, so that an older one never replaces a newer. */
    private final Lock reading = new ReentrantLock();

    private volatile Snapshot snapshot;

    /** Polling rests meanwhile, since trying on could get the account locked. */
    private volatile boolean loginRefused;

    LiveTopology(ClusterClient client, Topology first) {
        this.client = client;
        snapshot = new Snapshot(first, Optional.empty());
        Thread.ofVirtual().name("topology").start(this::poll);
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
        } catch (ClusterException e) {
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
        wakeUp.release();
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
        long shortest = (client.capabilities().sharded() ? SHORTEST_PAUSE : LONGEST_PAUSE).toNanos();
        long pause = shortest;
        try {
            while (true) {
                boolean asked = wakeUp.tryAcquire(pause, TimeUnit.NANOSECONDS);
                wakeUp.drainPermits();
                if (client.isClosed()) {
                    return;
                }
                long began = System.nanoTime();
                if (asked || !loginRefused) {
                    readQuietly();
                }
                pause = Math.clamp((System.nanoTime() - began) * PAUSE_PER_READ, shortest, LONGEST_PAUSE.toNanos());
            }
        } catch (InterruptedException _) {
            // The process is ending.
        }
    }

    private void readQuietly() {
        try {
            var _ = read();
        } catch (ClusterException _) {
            // The snapshot has it.
        } catch (RuntimeException | Error e) {
            // If polling ended, every screen would show an old topology as the current one.
            publish(new Snapshot(current(), Optional.of(Words.reason(e))));
            System.getLogger(LiveTopology.class.getName()).log(System.Logger.Level.INFO, "Reading the topology", e);
        }
    }
}
