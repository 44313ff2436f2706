package org.shardscope.app.workbench.rows;

import java.io.EOFException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Folders;

/** The file that holds one run's rows. It has no name once it is open, so even a crash leaves nothing behind. Thread-safe. */
public final class Spool {
    private static final System.Logger LOG = System.getLogger(Spool.class.getName());

    private final Path folder;
    private @Nullable FileChannel file;
    private long size;
    private int users = 1;

    public Spool(Path folder) {
        this.folder = folder;
    }

    public synchronized long size() {
        return size;
    }

    /** Returns where the bytes begin. */
    synchronized long append(byte[] bytes) throws IOException {
        long start = size;
        for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
            file().write(rest, start + rest.position());
        }
        size += bytes.length;
        return start;
    }

    synchronized ByteBuffer read(long start, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (file().read(bytes, start + bytes.position()) < 0) {
                throw new EOFException("The result's file is shorter than it should be.");
            }
        }
        return bytes.flip();
    }

    private FileChannel file() throws IOException {
        if (users == 0) {
            throw new IOException("The result has been closed.");
        }
        if (file == null) {
            Path path = Files.createTempFile(Folders.createPrivate(folder), "rows", ".tmp");
            file = FileChannel.open(
                    path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        }
        return file;
    }

    /** Keeps the rows until a matching {@link #release}, as an export must while the tab runs something else. */
    public synchronized void retain() {
        users++;
    }

    public synchronized void release() {
        if (--users == 0 && file != null) {
            try {
                file.close();
            } catch (IOException e) {
                LOG.log(Level.DEBUG, "Closing a result's file failed", e);
            }
        }
    }
}
