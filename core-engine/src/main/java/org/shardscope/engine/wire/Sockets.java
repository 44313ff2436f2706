package org.shardscope.engine.wire;

import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Ends sockets. */
public final class Sockets {
    private static final System.Logger LOG = System.getLogger(Sockets.class.getName());

    private Sockets() {}

    /**
     * Closes the socket after a while, unless the result is cancelled. A read timeout would restart with every byte,
     * and would leave the socket non-blocking, at two more system calls for each later read.
     */
    public static Future<?> closeAfter(Duration delay, Closeable socket) {
        return ForkJoinPool.commonPool().schedule(() -> close(socket), delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    public static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "could not close a socket", e);
        }
    }
}
