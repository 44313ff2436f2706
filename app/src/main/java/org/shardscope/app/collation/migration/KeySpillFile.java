package org.shardscope.app.collation.migration;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.function.Consumer;

/** Entries on disk. Only its owner can read the file, and it goes when the process does, however that ends. */
final class KeySpillFile implements Closeable {
    private static final int BUFFER_BYTES = 32 << 10;

    private final FileChannel file;
    private final DataOutputStream out;
    private long entries;

    KeySpillFile() throws IOException {
        file = FileChannel.open(Files.createTempFile("shardscope-keys", null), READ, WRITE, DELETE_ON_CLOSE);
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
    }

    void write(KeyEntry entry) throws IOException {
        out.writeInt(entry.key().length);
        out.write(entry.key());
        out.writeLong(entry.presentHash());
        out.writeInt(entry.shard());
        out.writeInt(entry.cells().length);
        out.write(entry.cells());
        entries++;
    }

    /** In the order of writing. */
    void replay(Consumer<KeyEntry> sink) throws IOException {
        out.flush();
        DataInputStream in =
                new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
        for (long i = 0; i < entries; i++) {
            sink.accept(new KeyEntry(
                    in.readNBytes(in.readInt()), in.readLong(), in.readInt(), in.readNBytes(in.readInt())));
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
