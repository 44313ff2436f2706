package org.shardscope.engine.binlog;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The undecoded row events of one transaction. */
final class RowEvents {
    private static final int MEMORY_LIMIT = 4 << 20;

    /** {@code body} is null for an event that lies in the file, at {@code offset}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Stored(TableMap table, int type, byte @Nullable [] body, long offset, int length) {}

    private final List<Stored> events = new ArrayList<>();
    private final Map<String, Integer> savepoints = new HashMap<>();
    private final Set<String> tables = new HashSet<>();
    private long bytes;
    /** Commits wait in queues with no owner to close them, so the runtime closes this once it is unreachable. */
    private @Nullable FileChannel file;

    void add(TableMap table, int type, byte[] body) {
        boolean fits = bytes + body.length <= MEMORY_LIMIT;
        if (!fits) {
            write(ByteBuffer.wrap(body));
        }
        events.add(new Stored(table, type, fits ? body : null, bytes, body.length));
        tables.add(table.name());
        bytes += body.length;
    }

    void savepoint(String name) {
        savepoints.put(name, events.size());
    }

    void rollBackTo(String savepoint) {
        // A savepoint that was set before the first change is not logged.
        events.subList(Math.min(savepoints.getOrDefault(savepoint, 0), events.size()), events.size())
                .clear();
    }

    Set<String> tables() {
        return tables;
    }

    long bytes() {
        return bytes;
    }

    void forEach(Consumer<RowChange> action) {
        for (Stored event : events) {
            event.table.readRows(event.type, event.body != null ? event.body : read(event), action);
        }
    }

    private void write(ByteBuffer body) {
        try {
            if (file == null) {
                file = FileChannel.open(Files.createTempFile("shardscope-binlog", null), READ, WRITE, DELETE_ON_CLOSE);
            }
            while (body.hasRemaining()) {
                file.write(body, bytes + body.position());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] read(Stored event) {
        ByteBuffer body = ByteBuffer.allocate(event.length);
        try {
            while (body.hasRemaining()) {
                Objects.requireNonNull(file).read(body, event.offset + body.position());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return body.array();
    }
}
