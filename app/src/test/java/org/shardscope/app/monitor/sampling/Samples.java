package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.shardscope.app.connections.ClusterConnection;

/** A connection's samples, for a test to wait on. */
public final class Samples implements AutoCloseable {
    private final BlockingQueue<Sample> queue = new LinkedBlockingQueue<>();
    private final Sampler sampler;

    public Samples(ClusterConnection connection) {
        sampler = Sampler.start(connection, queue::add);
    }

    /** The next that passes the test. The limit only ends a test that has already failed. */
    public Sample await(Predicate<Sample> test) throws InterruptedException {
        long deadline = System.nanoTime() + Duration.ofSeconds(90).toNanos();
        Sample last = null;
        while (System.nanoTime() < deadline) {
            Sample sample = queue.poll(1, TimeUnit.SECONDS);
            if (sample != null && test.test(sample)) {
                return sample;
            }
            last = sample == null ? last : sample;
        }
        throw new AssertionError("No sample passed. The last was " + last);
    }

    @Override
    public void close() {
        sampler.close();
    }
}
