package org.shardscope.engine.exec.shard;

import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.sql.Locking;

/** SQL for one shard. {@code locking} matters only for a read. */
public record ShardQuery(ShardId shard, String sql, Locking locking) {
    public ShardQuery(ShardId shard, String sql) {
        this(shard, sql, Locking.NONE);
    }
}
