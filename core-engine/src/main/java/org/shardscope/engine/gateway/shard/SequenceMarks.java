package org.shardscope.engine.gateway.shard;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.client.support.JsonStore;
import org.shardscope.engine.value.SqlError;

/**
 * How far each sequence has come, kept outside the shards. A forced promotion or a restore takes a sequence's table
 * back in time, while other shards and clients still have the ids that it gave.
 */
final class SequenceMarks {
    private static final JsonStore<Content> STORE = JsonStore.of("format", 1, Content.class);

    /**
     * @param history of the shard that held the table when ids below {@code end} were reserved
     * @param floor what the table must be raised to, until it is seen to have been
     */
    record Mark(String history, long end, long floor) {}

    record Content(Map<String, Mark> sequences) {}

    private final Path file;
    private final Map<String, Mark> marks = new TreeMap<>();

    SequenceMarks(Path folder) throws IOException {
        file = folder.resolve("sequences.json");
        STORE.read(file).ifPresent(content -> marks.putAll(content.sequences()));
    }

    /** Within one history the table decides, so that a user can set a sequence back. */
    synchronized long firstUnused(String sequence, String history, long stored) {
        Mark mark = marks.getOrDefault(sequence, new Mark(history, 0, 0));
        long floor = mark.history().equals(history) ? mark.floor() : Math.max(mark.floor(), mark.end());
        marks.put(sequence, new Mark(history, mark.end(), stored < floor ? floor : 0));
        return Math.max(stored, floor);
    }

    synchronized void note(String sequence, long end) {
        marks.computeIfPresent(sequence, (_, mark) -> new Mark(mark.history(), end, mark.floor()));
        try {
            STORE.write(file, new Content(marks));
        } catch (IOException e) {
            throw SqlError.general("Cannot write " + file + ": " + e.getMessage());
        }
    }
}
