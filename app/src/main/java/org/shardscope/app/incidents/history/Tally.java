package org.shardscope.app.incidents.history;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.shardscope.client.support.LongRows;

/**
 * One topic's figures in one bucket, by label and server. Where there are too many pairs, the lightest are kept twice:
 * by their label with server {@link #ANY}, and by their server with label {@link #ANY}. So both kinds of total stay exact.
 */
final class Tally {
    static final int ANY = 0;

    private static final int SERVER_BITS = 16;

    interface Visitor {
        /** The array is used again for the next cell. */
        void cell(int label, int server, long[] values);
    }

    private final Topic topic;
    private LongRows cells;

    Tally(Topic topic) {
        this.topic = topic;
        cells = new LongRows(topic.columns);
    }

    int size() {
        return cells.size();
    }

    void add(int label, int server, long... values) {
        int row = cells.row((long) label << SERVER_BITS | server);
        for (int column = 0; column < topic.columns; column++) {
            long before = cells.get(row, column);
            cells.set(row, column, column == Topic.P99 ? Math.max(before, values[column]) : before + values[column]);
        }
    }

    void limitPairs(int most) {
        LongRows all = cells;
        long[] weights = IntStream.range(0, all.size())
                .filter(row -> label(all.key(row)) != ANY && server(all.key(row)) != ANY)
                .mapToLong(row -> all.get(row, 0))
                .toArray();
        if (weights.length <= most) {
            return;
        }
        Arrays.sort(weights);
        long lightestKept = weights[weights.length - most];
        long tiesKept = Arrays.stream(weights, weights.length - most, weights.length)
                .filter(weight -> weight == lightestKept)
                .count();
        cells = new LongRows(topic.columns);
        long[] values = new long[topic.columns];
        for (int row = 0; row < all.size(); row++) {
            int label = label(all.key(row));
            int server = server(all.key(row));
            for (int column = 0; column < values.length; column++) {
                values[column] = all.get(row, column);
            }
            if (label == ANY
                    || server == ANY
                    || values[0] > lightestKept
                    || (values[0] == lightestKept && tiesKept-- > 0)) {
                add(label, server, values);
            } else {
                add(label, ANY, values);
                add(ANY, server, values);
            }
        }
    }

    /** In the order of the keys, each as its distance from the last, and all numbers of variable length. */
    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        long last = 0;
        for (long key :
                IntStream.range(0, cells.size()).mapToLong(cells::key).sorted().toArray()) {
            out.writeUInt32NoTag(label(key) - label(last));
            out.writeUInt32NoTag(server(key));
            last = key;
            int row = cells.find(key);
            for (int column = 0; column < topic.columns; column++) {
                out.writeUInt64NoTag(cells.get(row, column));
            }
        }
        out.flush();
        return bytes.toByteArray();
    }

    static void decode(Topic topic, byte[] data, Visitor visitor) throws IOException {
        CodedInputStream in = CodedInputStream.newInstance(data);
        long[] values = new long[topic.columns];
        int label = 0;
        while (!in.isAtEnd()) {
            label += in.readRawVarint32();
            int server = in.readRawVarint32();
            for (int column = 0; column < values.length; column++) {
                values[column] = in.readRawVarint64();
            }
            visitor.cell(label, server, values);
        }
    }

    private static int label(long key) {
        return (int) (key >>> SERVER_BITS);
    }

    private static int server(long key) {
        return (int) (key & ((1 << SERVER_BITS) - 1));
    }
}
