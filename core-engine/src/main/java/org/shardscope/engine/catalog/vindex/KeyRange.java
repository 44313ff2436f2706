package org.shardscope.engine.catalog.vindex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keyspace ids from {@code start} up to but not including {@code end}. An empty bound is open. */
public final class KeyRange {
    public static final KeyRange ALL = new KeyRange(new byte[0], new byte[0]);

    private static final int MAX_SHARDS = 1 << 16;

    private final byte[] start;
    private final byte[] end;

    /** Takes over the arrays. */
    public KeyRange(byte[] start, byte[] end) {
        this.start = start;
        this.end = end;
    }

    /**
     * The range of a shard name such as {@code 40-80}. A name with no dash, such as {@code 0}, covers everything.
     *
     * @throws IllegalArgumentException if it is no valid shard name
     */
    public static KeyRange parse(String shardName) {
        if (!shardName.matches("[A-Za-z0-9_-]{1,64}")) {
            throw new IllegalArgumentException("'%s' is not a shard name, such as -80 or 0".formatted(shardName));
        }
        int dash = shardName.indexOf('-');
        if (dash < 0) {
            return ALL;
        }
        byte[] start = KeyspaceId.parse(shardName.substring(0, dash)).bytes();
        byte[] end = KeyspaceId.parse(shardName.substring(dash + 1)).bytes();
        if (!isBelow(start, end)) {
            throw new IllegalArgumentException("the key range %s does not start before its end".formatted(shardName));
        }
        return new KeyRange(start, end);
    }

    /** Splits the key space as Vitess does, so the shards get the same names. */
    public static List<KeyRange> split(int count) {
        if (count < 1 || count > MAX_SHARDS) {
            throw new IllegalArgumentException("a keyspace has 1 to %d shards, not %d".formatted(MAX_SHARDS, count));
        }
        int width = count <= 256 ? 1 : 2;
        double size = (double) (1 << (Byte.SIZE * width)) / count;
        List<KeyRange> ranges = new ArrayList<>();
        byte[] start = {};
        for (int i = 1; i <= count; i++) {
            byte[] end = i == count ? new byte[0] : VindexFunctions.bigEndian((long) (i * size), width);
            ranges.add(new KeyRange(start, end));
            start = end;
        }
        return List.copyOf(ranges);
    }

    /** All ids that begin with these bytes. */
    public static KeyRange startingWith(byte[] prefix) {
        int last = prefix.length - 1;
        while (last >= 0 && prefix[last] == (byte) 0xFF) {
            last--;
        }
        byte[] end = Arrays.copyOf(prefix, last + 1);
        if (last >= 0) {
            end[last]++;
        }
        return new KeyRange(prefix, end);
    }

    /** A range that holds every id from {@code low} to {@code high}, both included. */
    public static KeyRange spanning(KeyspaceId low, KeyspaceId high) {
        return new KeyRange(low.bytes(), startingWith(high.bytes()).end);
    }

    public byte[] start() {
        return start.clone();
    }

    public byte[] end() {
        return end.clone();
    }

    public boolean contains(KeyspaceId id) {
        return compare(start, id.bytes()) <= 0 && isBelow(id.bytes(), end);
    }

    public boolean intersects(KeyRange other) {
        return isBelow(start, other.end) && isBelow(other.start, end);
    }

    /** Whether the ranges, in any order, hold each id exactly once. */
    public static boolean partition(List<KeyRange> ranges) {
        byte[] reached = {};
        boolean open = false;
        for (KeyRange range : ranges.stream().sorted(byStart()).toList()) {
            if (open || compare(reached, range.start) != 0) {
                return false;
            }
            reached = range.end;
            open = reached.length == 0;
        }
        return open;
    }

    public static Comparator<KeyRange> byStart() {
        return (a, b) -> compare(a.start, b.start);
    }

    private static boolean isBelow(byte[] id, byte[] end) {
        return end.length == 0 || compare(id, end) < 0;
    }

    private static int compare(byte[] a, byte[] b) {
        return Arrays.compareUnsigned(a, 0, significantLength(a), b, 0, significantLength(b));
    }

    /** Trailing zero bytes do not count, so {@code 80} equals {@code 8000}. */
    private static int significantLength(byte[] id) {
        int length = id.length;
        while (length > 0 && id[length - 1] == 0) {
            length--;
        }
        return length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyRange range && compare(start, range.start) == 0 && compare(end, range.end) == 0;
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(Arrays.copyOf(start, significantLength(start)));
    }

    /** The name of the shard with this range. */
    @Override
    public String toString() {
        return HexFormat.of().formatHex(start) + "-" + HexFormat.of().formatHex(end);
    }
}
