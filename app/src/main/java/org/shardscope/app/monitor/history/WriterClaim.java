package org.shardscope.app.monitor.history;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The right to write a file, which one holder in one process has at a time. For one thread. */
final class WriterClaim implements AutoCloseable {
    /** Closing any channel on a file would drop this process's lock on it, so a second one is never opened. */
    private static final Set<Path> TAKEN_HERE = ConcurrentHashMap.newKeySet();

    private final Path file;
    private @Nullable Path taken;
    private @Nullable FileChannel channel;

    WriterClaim(Path file) {
        this.file = file;
    }

    boolean take() throws IOException {
        if (channel != null) {
            return true;
        }
        Path lock = Path.of(file.toRealPath() + ".lock");
        if (!TAKEN_HERE.add(lock)) {
            return false;
        }
        taken = lock;
        boolean locked = false;
        try {
            channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            locked = channel.tryLock() != null;
            return locked;
        } finally {
            if (!locked) {
                close();
            }
        }
    }

    @Override
    public void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            System.getLogger(WriterClaim.class.getName()).log(System.Logger.Level.DEBUG, "Releasing " + taken, e);
        }
        channel = null;
        if (taken != null) {
            TAKEN_HERE.remove(taken);
        }
        taken = null;
    }
}
