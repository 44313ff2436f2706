package org.shardscope.app.workbench.rows;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.sql.ResultColumn;

/** The rows of one result, in pages on disk. One thread adds them while others read. */
public final class RowStore {
    private static final int PAGE_ROWS = 256;
    private static final int PAGE_BYTES = 256 << 10;

    /** Rows from number {@code first} on, counted from 0. */
    public record Page(int first, List<byte[] @Nullable []> rows) {}

    public interface RowConsumer {
        void accept(byte[] @Nullable [] row) throws IOException;
    }

    private record Place(long start, int length) {}

    private final List<ResultColumn> columns;
    private final Spool spool;
    private final NavigableMap<Integer, Place> pages = new TreeMap<>();
    private List<byte[] @Nullable []> tail = new ArrayList<>();
    private int tailBytes;
    private volatile int size;

    public RowStore(List<ResultColumn> columns, Spool spool) {
        this.columns = columns;
        this.spool = spool;
    }

    public List<ResultColumn> columns() {
        return columns;
    }

    public Spool spool() {
        return spool;
    }

    /** Does not block. */
    public int size() {
        return size;
    }

    public synchronized void add(byte[] @Nullable [] row) throws IOException {
        tail.add(row);
        for (byte[] value : row) {
            tailBytes += Integer.BYTES + (value == null ? 0 : value.length);
        }
        size = size + 1;
        if (tail.size() == PAGE_ROWS || tailBytes >= PAGE_BYTES) {
            flush();
        }
    }

    /** Moves the newest rows out of memory. */
    public synchronized void flush() throws IOException {
        if (tail.isEmpty()) {
            return;
        }
        ByteBuffer bytes = ByteBuffer.allocate(tailBytes);
        for (byte[] @Nullable [] row : tail) {
            for (byte[] value : row) {
                if (value == null) {
                    bytes.putInt(-1);
                } else {
                    bytes.putInt(value.length).put(value);
                }
            }
        }
        pages.put(size - tail.size(), new Place(spool.append(bytes.array()), tailBytes));
        tail = new ArrayList<>();
        tailBytes = 0;
    }

    /** The page that holds a row. */
    public synchronized Page page(int row) throws IOException {
        if (Objects.checkIndex(row, size) >= size - tail.size()) {
            return new Page(size - tail.size(), List.copyOf(tail));
        }
        Map.Entry<Integer, Place> page = requireNonNull(pages.floorEntry(row));
        ByteBuffer bytes = spool.read(page.getValue().start(), page.getValue().length());
        List<byte[] @Nullable []> rows = new ArrayList<>();
        while (bytes.hasRemaining()) {
            byte[] @Nullable [] values = new byte[columns.size()][];
            for (int i = 0; i < values.length; i++) {
                int length = bytes.getInt();
                if (length >= 0) {
                    values[i] = new byte[length];
                    bytes.get(values[i]);
                }
            }
            rows.add(values);
        }
        return new Page(page.getKey(), rows);
    }

    /** Passes on the rows from {@code from} up to but not including {@code to}. */
    public void forEach(int from, int to, RowConsumer consumer) throws IOException {
        for (int row = from; row < to; ) {
            Page page = page(row);
            for (; row < Math.min(to, page.first() + page.rows().size()); row++) {
                consumer.accept(page.rows().get(row - page.first()));
            }
        }
    }

    public Optional<byte[]> value(int row, int column) throws IOException {
        Page page = page(row);
        return Optional.ofNullable(page.rows().get(row - page.first())[column]);
    }
}
