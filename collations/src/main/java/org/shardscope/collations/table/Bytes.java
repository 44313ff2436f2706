package org.shardscope.collations.table;

import java.util.Arrays;

/** A growing byte array. {@code ByteArrayOutputStream} takes a lock for every byte. */
public final class Bytes {
    private byte[] bytes;
    private int size;

    public Bytes(int capacity) {
        bytes = new byte[capacity];
    }

    /** Appends the low eight bits. */
    public void write(int value) {
        if (size == bytes.length) {
            bytes = Arrays.copyOf(bytes, size + size / 2 + 16);
        }
        bytes[size++] = (byte) value;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }
}
