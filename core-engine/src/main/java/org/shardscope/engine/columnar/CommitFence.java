package org.shardscope.engine.columnar;

import java.util.Collection;
import java.util.function.Consumer;
import org.shardscope.engine.catalog.ShardId;

/** Keeps the reading of positions apart from the last phase of commits across shards. */
public interface CommitFence {
    /** Calls {@code read} for each of the shards whose primary has finished every such commit that was decided. */
    void between(Collection<ShardId> shards, Consumer<ShardId> read);
}
