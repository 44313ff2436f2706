package org.shardscope.app.collation.migration;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Groups entries by key in bounded memory. Once memory is full, keys that are not in it yet go to files chosen by
 * their hash, and each file is then grouped in the same way.
 */
final class EqualKeys implements AutoCloseable {
    private static final int FILES = 64;

    /** What the map, a group and an entry take besides the entry's bytes. */
    private static final int OVERHEAD_BYTES = 260;

    private final ScanLimits limits;
    private final int depth;
    private final Map<Integer, KeySpillFile> files = new HashMap<>();
    private Map<ByteBuffer, Group> groups = new LinkedHashMap<>();
    private long bytesHeld;
    private int listable;

    /** Entries with one key. They must come shard by shard. */
    static final class Group {
        private final KeyEntry first;
        private List<KeyEntry> listed = List.of();
        private long size = 1;
        private int lastShard;
        private boolean withinShard;
        private boolean differToday;

        private Group(KeyEntry first) {
            this.first = first;
            lastShard = first.shard();
        }

        byte[] key() {
            return first.key();
        }

        long size() {
            return size;
        }

        /** The first entries; none if the limit of groups to list was reached before this one. */
        List<KeyEntry> listed() {
            return listed;
        }

        boolean withinShard() {
            return withinShard;
        }

        boolean acrossShards() {
            return lastShard != first.shard();
        }

        /** False if the rows are already equal and each is on its own shard, as in a reference table. */
        boolean isCollision() {
            return withinShard || differToday;
        }
    }

    EqualKeys(ScanLimits limits, int listable) {
        this(limits, listable, 0);
    }

    private EqualKeys(ScanLimits limits, int listable, int depth) {
        this.limits = limits;
        this.listable = listable;
        this.depth = depth;
    }

    void add(KeyEntry entry) {
        ByteBuffer key = ByteBuffer.wrap(entry.key());
        Group group = groups.get(key);
        if (group != null) {
            join(group, entry);
        } else if (bytesHeld < limits.memoryBytes()) {
            groups.put(key, new Group(entry));
            bytesHeld += OVERHEAD_BYTES + entry.key().length + entry.cells().length;
        } else {
            spill(entry);
        }
    }

    private void join(Group group, KeyEntry entry) {
        boolean wasCollision = group.isCollision();
        group.size++;
        group.withinShard |= entry.shard() == group.lastShard;
        group.differToday |= entry.presentHash() != group.first.presentHash();
        group.lastShard = entry.shard();
        if (group.isCollision() && !wasCollision && listable > 0) {
            listable--;
            group.listed = new ArrayList<>(List.of(group.first));
        }
        if (!group.listed.isEmpty() && group.listed.size() < ScanLimits.ROWS_OF_A_COLLISION) {
            group.listed.add(entry);
        }
    }

    private void spill(KeyEntry entry) {
        // A hash of its own for each depth, or a file's keys would all go to one file again.
        long hash = depth;
        for (byte next : entry.key()) {
            hash = (hash + next + 1) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        int index = Math.floorMod(hash, FILES);
        try {
            KeySpillFile file = files.get(index);
            if (file == null) {
                file = new KeySpillFile();
                files.put(index, file);
            }
            file.write(entry);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Passes on every group, of one entry or more. Call it once. */
    void finish(Consumer<Group> sink) {
        groups.values().forEach(sink);
        groups = Map.of();
        for (KeySpillFile file : files.values()) {
            try (file;
                    EqualKeys part = new EqualKeys(limits, listable, depth + 1)) {
                file.replay(part::add);
                part.finish(sink);
                listable = part.listable;
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }

    @Override
    public void close() {
        for (KeySpillFile file : files.values()) {
            try {
                file.close();
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }

    private static UncheckedIOException failure(IOException cause) {
        return new UncheckedIOException(
                "Cannot keep keys in " + System.getProperty("java.io.tmpdir") + ": " + cause, cause);
    }
}
