package org.shardscope.engine.gateway.shard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.client.support.AtomicFile;
import org.shardscope.engine.value.SqlError;

/**
 * How far each sequence has come, kept outside the shards. A forced promotion or a restore takes a sequence's table
 * back in time, while other shards and clients still have the ids that it gave.
 */
final class SequenceMarks {
    private static final int FORMAT = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    /**
     * @param history of the shard that held the table when ids below {@code end} were reserved
     * @param floor what the table must be raised to, until it is seen to have been
     */
    record Mark(String history, long end, long floor) {}

    record Stored(int format, Map<String, Mark> sequences) {}

    private final Path file;
    private final Map<String, Mark> marks = new TreeMap<>();

    SequenceMarks(Path folder) throws IOException {
        file = folder.resolve("sequences.json");
        if (Files.exists(file)) {
            JsonNode json = JSON.readTree(file.toFile());
            if (json.path("format").asInt() != FORMAT) {
                throw new IOException(file + " does not have format " + FORMAT + ", so this version cannot read it");
            }
            marks.putAll(JSON.treeToValue(json, Stored.class).sequences());
        }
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
            AtomicFile.writePrivate(file, JSON.writeValueAsString(new Stored(FORMAT, marks)) + "\n");
        } catch (IOException e) {
            throw SqlError.general("Cannot write " + file + ": " + e.getMessage());
        }
    }
}
