package org.shardscope.engine.exec.shard;

import org.shardscope.engine.wire.Reply;

/** A connection to one server that takes no part in the client's transaction. */
public interface SideConnection extends AutoCloseable {
    Reply execute(String sql);

    /** Queues a statement that gives no rows. It travels with the next one executed, which reports its failure. */
    void post(String sql);

    /** A sequence's next id: the one that its table holds, or a later one if this shard has since lost commits. */
    long firstUnusedId(String sequence, long stored);

    /** Remembers, outside the shard, that a sequence may hand out the ids below {@code end}. */
    void noteIdsUsed(String sequence, long end);

    @Override
    void close();
}
