package org.shardscope.engine.exec;

import org.shardscope.engine.catalog.ShardId;

/**
 * SQL for one shard.
 *
 * @param locks whether it is a read that locks rows
 */
public record ShardQuery(ShardId shard, String sql, boolean locks) {
    public ShardQuery(ShardId shard, String sql) {
        this(shard, sql, false);
    }
}
