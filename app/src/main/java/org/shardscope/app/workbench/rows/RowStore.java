package org.shardscope.app.workbench.rows;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Page;
import org.shardscope.client.sql.ResultColumn;

/** The rows of one result, in pages on disk. One thread adds them while others read. */
public final class RowStore implements RowSource {
    private static final int PAGE_ROWS = 256;
    private static final int SCATTERED_ROWS = 32;
    private static final int PAGE_BYTES = 256 << 10;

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

    @Override
    public List<ResultColumn> columns() {
        return columns;
    }

    public Spool spool() {
        return spool;
    }

    /** Does not block. */
    @Override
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

    @Override
    public synchronized Page page(int row) throws IOException {
        if (Objects.checkIndex(row, size) >= size - tail.size()) {
            return new Page(size - tail.size(), List.copyOf(tail));
        }
        Map.Entry<Integer, Place> page = requireNonNull(pages.floorEntry(row));
        ByteBuffer bytes = spool.read(page.getValue().start(), page.getValue().length());
        List<byte[] @Nullable []> rows = new ArrayList<>();
        while (bytes.hasRemaining()) {
            rows.add(decode(bytes));
        }
        return new Page(page.getKey(), rows);
    }

    private byte[] @Nullable [] decode(ByteBuffer bytes) {
        byte[] @Nullable [] values = new byte[columns.size()][];
        for (int i = 0; i < values.length; i++) {
            int length = bytes.getInt();
            if (length >= 0) {
                values[i] = new byte[length];
                bytes.get(values[i]);
            }
        }
        return values;
    }

    /** These rows in this order, once all have arrived. Each is read by itself, as its neighbours lie elsewhere. */
    RowSource select(int[] order) throws IOException {
        flush();
        long[] starts = new long[size];
        int[] lengths = new int[size];
        for (Map.Entry<Integer, Place> page : pages.entrySet()) {
            ByteBuffer bytes =
                    spool.read(page.getValue().start(), page.getValue().length());
            for (int row = page.getKey(); bytes.hasRemaining(); row++) {
                int start = bytes.position();
                decode(bytes);
                starts[row] = page.getValue().start() + start;
                lengths[row] = bytes.position() - start;
            }
        }
        return new RowSource() {
            @Override
            public List<ResultColumn> columns() {
                return columns;
            }

            @Override
            public int size() {
                return order.length;
            }

            @Override
            public int original(int row) {
                return order[row];
            }

            @Override
            public Page page(int row) throws IOException {
                int first = row - row % SCATTERED_ROWS;
                int end = Math.min(order.length, first + SCATTERED_ROWS);
                if (IntStream.range(first, end)
                                .mapToLong(each -> lengths[order[each]])
                                .sum()
                        > PAGE_BYTES) {
                    first = row;
                    end = row + 1;
                }
                List<byte[] @Nullable []> rows = new ArrayList<>();
                for (int each = first; each < end; each++) {
                    rows.add(decode(spool.read(starts[order[each]], lengths[order[each]])));
                }
                return new Page(first, rows);
            }
        };
    }
}
