package org.shardscope.engine.exec;

import org.shardscope.engine.catalog.ShardId;

/** SQL for one shard. */
public record ShardQuery(ShardId shard, String sql) {}
