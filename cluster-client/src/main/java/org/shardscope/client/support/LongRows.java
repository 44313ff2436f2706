package org.shardscope.client.support;

import java.util.Arrays;

/** Rows of longs under a long key, in the order added, with no object for a row. For one thread. */
public final class LongRows {
    private final int stride;
    private long[] data;
    /** Open addressing. Holds a row's number plus one. */
    private int[] index = new int[16];

    private int size;

    public LongRows(int columns) {
        stride = columns + 1;
        data = new long[8 * stride];
    }

    public int size() {
        return size;
    }

    /** The key's row, or -1. */
    public int find(long key) {
        return index[slot(key)] - 1;
    }

    /** The key's row, which starts as zeros if it is new. */
    public int row(long key) {
        int slot = slot(key);
        if (index[slot] > 0) {
            return index[slot] - 1;
        }
        if (size * stride == data.length) {
            data = Arrays.copyOf(data, (size + size / 4 + 8) * stride);
        }
        data[size * stride] = key;
        index[slot] = ++size;
        if (size * 4 > index.length * 3) {
            index = new int[index.length * 2];
            for (int row = 0; row < size; row++) {
                index[slot(key(row))] = row + 1;
            }
        }
        return size - 1;
    }

    public long key(int row) {
        return data[row * stride];
    }

    public long get(int row, int column) {
        return data[row * stride + 1 + column];
    }

    public void set(int row, int column, long value) {
        data[row * stride + 1 + column] = value;
    }

    private int slot(long key) {
        int mask = index.length - 1;
        int slot = (int) (((key ^ (key >>> 24)) * 0x9E3779B97F4A7C15L) >>> 32) & mask;
        while (index[slot] > 0 && key(index[slot] - 1) != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
