package org.shardscope.app.connections;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Passes work on to an executor, and knows when all of it is done. */
final class CountedWork implements Executor {
    private static final int ALL = Integer.MAX_VALUE;

    private final Semaphore idle = new Semaphore(ALL);
    private final Executor executor;

    CountedWork(Executor executor) {
        this.executor = executor;
    }

    @Override
    public void execute(Runnable work) {
        idle.acquireUninterruptibly();
        executor.execute(() -> {
            try {
                work.run();
            } finally {
                idle.release();
            }
        });
    }

    void awaitIdle(Duration limit) {
        try {
            if (idle.tryAcquire(ALL, limit.toMillis(), TimeUnit.MILLISECONDS)) {
                idle.release(ALL);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
