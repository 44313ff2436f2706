package org.shardscope.engine.control.workflow.copy;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.engine.catalog.ShardId;

/**
 * All that a flow needs to carry on after a crash. Shards are given as {@code keyspace/name}.
 *
 * @param checkpoints for each source, the point up to which every change has reached the targets
 * @param losses each shard's {@link Primaries#losses} when the copy began
 * @param definitions a fingerprint of each source and target table
 * @param appliedUpTo the rows copied have every commit from before this time, in milliseconds since the epoch
 */
public record Progress(
        Map<String, String> checkpoints,
        Map<String, Long> losses,
        Map<String, String> definitions,
        List<Cursor> cursors,
        long appliedUpTo) {
    /**
     * How far the copy of one table from one shard has come.
     *
     * @param last the key of the last row copied; empty before the first
     * @param total the rows that the source had when the copy began
     * @param written the rows that each target has taken
     */
    public record Cursor(
            String table,
            String source,
            Stage stage,
            List<String> last,
            long total,
            long copied,
            Map<String, Long> written) {
        public enum Stage {
            WAITING,
            COPYING,
            DONE
        }

        public boolean done() {
            return stage == Stage.DONE;
        }

        /** The rows there are to copy, as far as is known. */
        public long expected() {
            return done() ? copied : Math.max(total, copied);
        }

        Cursor begun() {
            return new Cursor(table, source, Stage.COPYING, last, total, copied, written);
        }

        Cursor past(TableShape.Chunk chunk, Map<ShardId, Long> taken, boolean wasLast) {
            Map<String, Long> sums = new TreeMap<>(written);
            taken.forEach((shard, rows) -> sums.merge(shard.toString(), rows, Long::sum));
            return new Cursor(
                    table,
                    source,
                    wasLast ? Stage.DONE : stage,
                    chunk.last(),
                    total,
                    copied + chunk.keys().size(),
                    sums);
        }
    }

    Progress at(Map<String, String> reached, List<Cursor> moved, Instant time) {
        return new Progress(reached, losses, definitions, List.copyOf(moved), time.toEpochMilli());
    }

    public boolean copied() {
        return cursors.stream().allMatch(Cursor::done);
    }
}
