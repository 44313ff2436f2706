package org.shardscope.app.workbench.rows;

import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.EOFException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Words;
import org.shardscope.client.support.Folders;

/** The file that holds one run's rows. It has no name once it is open, so even a crash leaves nothing behind. Thread-safe. */
public final class Spool {
    private static final System.Logger LOG = System.getLogger(Spool.class.getName());

    private final Path folder;

    /** Unlike a FileChannel, it stays open when a reader is interrupted. */
    private @Nullable AsynchronousFileChannel file;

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
            await(file().write(rest, start + rest.position()));
        }
        size += bytes.length;
        return start;
    }

    synchronized ByteBuffer read(long start, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (await(file().read(bytes, start + bytes.position())) < 0) {
                throw new EOFException("The result's file is shorter than it should be.");
            }
        }
        return bytes.flip();
    }

    private static int await(Future<Integer> transfer) throws IOException {
        try {
            return Uninterruptibles.getUninterruptibly(transfer);
        } catch (ExecutionException e) {
            throw new IOException(Words.reason(requireNonNullElse(e.getCause(), e)), e);
        }
    }

    private AsynchronousFileChannel file() throws IOException {
        if (users == 0) {
            throw new IOException("The result has been closed.");
        }
        if (file == null) {
            Path path = Files.createTempFile(Folders.createPrivate(folder), "rows", ".tmp");
            file = AsynchronousFileChannel.open(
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
