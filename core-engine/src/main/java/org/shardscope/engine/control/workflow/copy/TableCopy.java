package org.shardscope.engine.control.workflow.copy;

import java.util.List;
import java.util.Map;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.TableKey;

/** How the rows of one source table get to where they are going. */
public interface TableCopy {
    /**
     * What a sync did.
     *
     * @param written the rows that each target took
     * @param misfits rows that a unique key kept out, with the server's words for it. The target now lacks them
     */
    record Outcome(Map<ShardId, Long> written, Map<Key, String> misfits) {}

    TableShape source();

    /** The index by which rows are walked and found. */
    TableKey index();

    /** The shards from which rows are read. */
    List<ShardId> sourceShards();

    List<Definitions.Located> targets();

    /** Makes the targets agree with the sources, as they are now, on the rows with these keys. */
    Outcome sync(PrimaryConnections from, PrimaryConnections to, List<Key> keys);

    /** As {@link #sync}, for the keys that follow {@code after} in the index. */
    default Outcome copy(PrimaryConnections from, PrimaryConnections to, List<String> after, TableShape.Chunk chunk) {
        return sync(from, to, chunk.keys());
    }

    /** The most keys that {@link #copy} takes. */
    default int largestChunk() {
        return DirtyRows.KEYS_PER_SYNC;
    }

    /** The foreign keys through which this table's rows change with no event in the binary log. */
    default List<ForeignKey> cascades() {
        return List.of();
    }

    default KeyFields key() {
        return source().fields(index().columns());
    }

    default String name() {
        return source().name().name();
    }

    default List<Definitions.Located> sources() {
        return sourceShards().stream()
                .map(shard -> new Definitions.Located(shard, source().name()))
                .toList();
    }
}
