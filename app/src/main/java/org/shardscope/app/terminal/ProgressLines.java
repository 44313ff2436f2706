package org.shardscope.app.terminal;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.Consumer;
import org.shardscope.client.support.Worker;

/** Prints the latest step of long work now and then. Work that ends soon prints nothing. */
public final class ProgressLines implements Consumer<String>, AutoCloseable {
    private static final Duration PERIOD = Duration.ofSeconds(3);

    private final long start = System.nanoTime();
    private final PrintWriter err;
    private final Worker worker;
    private String step;
    private boolean closed;

    public ProgressLines(PrintWriter err, String firstStep) {
        this.err = err;
        step = firstStep;
        worker = Worker.delayed("progress", PERIOD, this::print);
    }

    @Override
    public synchronized void accept(String nextStep) {
        step = nextStep;
    }

    private synchronized void print() {
        if (!closed) {
            err.println("[" + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s] " + step);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        worker.close();
    }
}
